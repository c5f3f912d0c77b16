// Measure scores the first reading alone, with no second look, on the gold files
// that it is given. `task quality` runs it; docs/quality.md has its figures.
//
// With -folds, each discussion is scored by models that were trained on the other
// folds, so that the figures hold for discussions that the models have not seen.
// Link gold is only trained on.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/tools/train/trainer"
)

func main() {
	folds := flag.Int("folds", 0, "cross-validate in this many folds; 0 scores the embedded models")
	misses := flag.Bool("misses", false, "list what is missing and what is extra")
	flag.Parse()
	if flag.NArg() == 0 || *folds < 0 || *folds == 1 {
		fmt.Fprintln(os.Stderr, "usage: measure [-folds 2 or more] [-misses] GOLD_FILE...")
		os.Exit(2)
	}
	discussions, err := trainer.Load(flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
	var report gold.Report
	if *folds == 0 {
		score(&report, builtin.Trained(), discussions)
	}
	for fold := range *folds {
		unseen, seen := split(discussions, fold, *folds)
		score(&report, trainer.Train(seen), unseen)
	}
	fmt.Print(report.Text(*misses))
}

// split returns the discussions of one fold, and the others.
func split(discussions []gold.Debate, fold, folds int) (in, out []gold.Debate) {
	for i, d := range discussions {
		if i%folds == fold && d.Format() != gold.LinkGold {
			in = append(in, d)
		} else {
			out = append(out, d)
		}
	}
	return in, out
}

func score(report *gold.Report, models *builtin.Models, discussions []gold.Debate) {
	for _, d := range discussions {
		if d.Format() != gold.LinkGold {
			report.Add(d, trainer.FirstReading(models, d), gold.Filter{})
		}
	}
}
