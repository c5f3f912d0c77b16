// Package adr keeps a folder of architecture decision records in step with a room,
// or with a team's log. People edit such files, and keep others beside them.
package adr

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
)

// Options say how to update a folder.
type Options struct {
	// AcceptedOnly adds no file for a decision that nobody has accepted. Files that are there are still updated.
	AcceptedOnly bool
	// Force replaces files that someone has edited.
	Force bool
	// RoomAddress, if set, is written in each file. It must not hold a token.
	RoomAddress string
	// Server, if set, is the address to which links to other rooms' decisions lead.
	Server string
	// Index also writes a list of all the folder's decisions.
	Index bool
	// WholeLog says that the export has every decision that the folder should have from Synapse.
	WholeLog bool
}

// Result says what is in the folder.
type Result struct {
	// Paths has the file of each decision.
	Paths []string
	// Outdated has the files of this room, or of the whole log, whose decisions are no longer in it.
	// They are left as they are.
	Outdated []string
}

// Update writes the decisions of a madr export, which is a zip file, to a folder.
// A new decision takes the folder's next number, and a known one keeps its file.
// It writes nothing if it would have to replace someone's edits.
func Update(folder string, export []byte, options Options) (Result, error) {
	incoming, err := unzip(export)
	if err != nil {
		return Result{}, fmt.Errorf("the decisions did not arrive as a zip file: %w", err)
	}
	existing, err := readFolder(folder)
	if err != nil {
		return Result{}, err
	}
	names := chooseNames(incoming, existing, options.AcceptedOnly)
	var result Result
	var changed []file
	// held is what the folder has, and in the end what it will have.
	held, exported := map[string]file{}, map[string]bool{}
	for _, old := range existing {
		held[old.name] = old
	}
	for _, f := range incoming {
		if names[f.name] == "" {
			continue
		}
		if f = f.renumbered(names); options.RoomAddress != "" {
			f = f.withField("room", strconv.Quote(options.RoomAddress))
		}
		f.text = strings.ReplaceAll(f.text, "](/d/", "]("+options.Server+"/d/")
		f = f.withField(checksumField, f.checksum())
		path := filepath.Join(folder, f.name)
		result.Paths, exported[f.name] = append(result.Paths, path), true
		switch old, found := held[f.name]; {
		case !found || options.Force && old.isEdited():
		case old.field(checksumField) == f.field(checksumField):
			continue
		case old.isEdited():
			return Result{}, fmt.Errorf("%s exists and differs from what was last exported, so no file was written: give another folder, or --force to replace the edits", path)
		}
		changed, held[f.name] = append(changed, f), f
	}
	isOneRoom := !options.Index && len(incoming) > 0
	for _, old := range existing {
		if !exported[old.name] && (options.WholeLog && old.key() != "" || isOneRoom && old.room() == incoming[0].room()) {
			result.Outdated = append(result.Outdated, filepath.Join(folder, old.name))
		}
	}
	if options.Index && len(held) > 0 {
		index, err := newIndex(folder, held, options.Force)
		if err != nil {
			return Result{}, err
		}
		changed, result.Paths = append(changed, index), append(result.Paths, filepath.Join(folder, index.name))
	}
	return result, write(folder, changed)
}

// chooseNames maps the name of each file in the export to its name in the folder.
func chooseNames(incoming, existing []file, acceptedOnly bool) map[string]string {
	last, digits := 0, 4
	byKey, bySlug := map[string]string{}, map[string]string{}
	for _, old := range existing {
		if number, _ := strconv.Atoi(old.number()); number >= last {
			last, digits = number, len(old.number())
		}
		// A file that does not name its decision is taken for the one with the same title.
		if old.key() == "" {
			bySlug[old.slug()] = old.name
		} else {
			byKey[old.key()] = old.name
		}
	}
	names := map[string]string{}
	for _, f := range incoming {
		switch {
		case byKey[f.key()] != "":
			names[f.name] = byKey[f.key()]
		case bySlug[f.slug()] != "":
			names[f.name], bySlug[f.slug()] = bySlug[f.slug()], ""
		case !acceptedOnly || f.wasAccepted():
			last++
			names[f.name] = fmt.Sprintf("%0*d-%s.md", digits, last, f.slug())
		}
	}
	return names
}

func unzip(export []byte) ([]file, error) {
	archive, err := zip.NewReader(bytes.NewReader(export), int64(len(export)))
	if err != nil {
		return nil, err
	}
	var files []file
	for _, member := range archive.File {
		data, err := fs.ReadFile(archive, member.Name)
		if err != nil {
			return nil, err
		}
		f := newFile(member.Name, data)
		if f.name != filepath.Base(f.name) || !numbered.MatchString(f.name) {
			return nil, fmt.Errorf("%q is not the name of a decision's file", f.name)
		}
		files = append(files, f)
	}
	slices.SortStableFunc(files, compareNumbers)
	return files, nil
}

// readFolder returns the folder's numbered files. A folder that does not exist has none.
func readFolder(folder string) ([]file, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []file
	for _, entry := range entries {
		if entry.IsDir() || !numbered.MatchString(entry.Name()) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		// A decision's own name, such as "0008-10-30-is-the-standup.md", can look like a date.
		if f := newFile(entry.Name(), data); f.key() != "" || !dated.MatchString(f.name) {
			files = append(files, f)
		}
	}
	return files, nil
}

func write(folder string, files []file) error {
	for _, f := range files {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(folder, f.name), []byte(f.text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
