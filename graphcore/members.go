package graphcore

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// member is all that a room knows of one member id.
type member struct {
	id, name string
	verified bool
	first    *message
	shown    *ViewNode // their Person node
}

// ViewMember is a member as people see them.
type ViewMember struct {
	ID string `json:"id"`
	// Name has a number after it where several people share it.
	Name string `json:"name"`
	// Person is the id of their Person node, which is in the view once they have written something.
	Person string `json:"person"`
	// Verified is true if all that is under this id was signed with their key.
	Verified bool `json:"verified,omitempty"`
	// JoinedTo is the member whom this one is shown as, and whose inbox hears for it.
	JoinedTo string `json:"joinedTo,omitempty"`
}

// roster is who is shown as whom. It is made afresh when a member, a name or a review arrives.
type roster struct {
	members map[string]ViewMember
	joined  map[string][]*member // for each member who is shown as themselves, those who are shown as them
	names   map[string]bool
}

func (v *View) member(id string) *member {
	m := v.members[id]
	if m == nil {
		m = &member{id: id, verified: IsVerified(id)}
		v.members[id] = m
		v.touchMember(m)
	}
	return m
}

func (v *View) touchMember(m *member) { v.stale.members[m], v.roster, v.notes = true, nil, nil }

// writer names one device of one author. Each device has a clock of its own, so
// having seen what one wrote says nothing about another.
func writer(author, device string) string {
	if device == "" {
		return author
	}
	return author + " " + device
}

func (v *View) sawWriter(author, device string, clock int64) *member {
	key := writer(author, device)
	if highest, known := v.highest[key]; !known || clock > highest {
		v.highest[key] = clock
	}
	return v.member(author)
}

// seen is each writer's highest clock.
func (v *View) seen() map[string]int64 { return maps.Clone(v.highest) }

func (m *member) firstStamp() stamp {
	if m.first == nil {
		return stamp{clock: math.MaxInt64}
	}
	return m.first.stamp()
}

func (m *member) ownName() string { return cmp.Or(m.name, Shorten(m.id, MaxNameLength)) }

// join applies a review that shows one member as another. Anyone may join an
// unverified member, since anyone could write under that id. A verified one is
// joined only to another verified one, and only once each has asked for it.
func (r *rulings) join(review *review) {
	from, into := review.Member, review.Into
	if IsVerified(from) {
		r.joinAsked[[3]string{from, into, review.Author}] = !review.stub
		if !IsVerified(into) || !r.joinAsked[[3]string{from, into, from}] || !r.joinAsked[[3]string{from, into, into}] {
			return
		}
	}
	for next := into; next != ""; next = r.joins[next].target() {
		if next == from {
			return
		}
	}
	r.joins[from] = review
}

func (r *review) target() string {
	if r == nil {
		return ""
	}
	return r.Into
}

// ShownAs returns the member that an id has been joined to, or else that id.
func (v *View) ShownAs(id string) string {
	v.refreshReviews()
	for v.rulings.joins[id] != nil {
		id = v.rulings.joins[id].Into
	}
	return id
}

// Joins returns the reviews by which members are now joined, in order.
func (v *View) Joins() []ViewReview {
	v.refreshReviews()
	var joins []ViewReview
	for _, r := range slices.SortedFunc(maps.Values(v.rulings.joins), compareReviews) {
		joins = append(joins, v.showReview(r))
	}
	return joins
}

func (v *View) refreshRoster() *roster {
	v.refreshReviews()
	if v.roster != nil {
		return v.roster
	}
	r := &roster{members: make(map[string]ViewMember, len(v.members)), joined: map[string][]*member{}, names: map[string]bool{}}
	// Of those who share a name, a verified person has the first claim to it, and then whoever wrote first.
	members := slices.SortedFunc(maps.Values(v.members), func(a, b *member) int {
		if a.verified != b.verified {
			return map[bool]int{true: -1, false: 1}[a.verified]
		}
		return cmp.Or(a.firstStamp().compare(b.firstStamp()), strings.Compare(a.id, b.id))
	})
	taken, numbers := map[string]bool{}, map[string]int{}
	for _, m := range members {
		root := v.ShownAs(m.id)
		r.joined[root], r.names[m.ownName()] = append(r.joined[root], m), true
		if root != m.id {
			continue
		}
		name, folded := m.ownName(), strings.ToLower(m.ownName())
		for !addNew(taken, strings.ToLower(name)) {
			numbers[folded]++
			name = m.ownName() + " (" + strconv.Itoa(numbers[folded]+1) + ")"
		}
		r.members[m.id] = ViewMember{ID: m.id, Name: name, Person: PersonID(m.id), Verified: m.verified}
	}
	for root, joined := range r.joined {
		for _, m := range joined {
			if m.id != root {
				r.members[m.id] = ViewMember{m.id, r.members[root].Name, PersonID(root), m.verified, root}
			}
		}
	}
	v.roster = r
	return r
}

// Member returns a member as people see them. One that the room does not know is shown by id.
func (v *View) Member(id string) ViewMember {
	if m, known := v.refreshRoster().members[id]; known {
		return m
	}
	return ViewMember{ID: id, Name: Shorten(id, MaxNameLength), Person: PersonID(id), Verified: IsVerified(id)}
}

// Members returns all members, in the order of their ids.
func (v *View) Members() []ViewMember {
	return slices.SortedFunc(maps.Values(v.refreshRoster().members), func(a, b ViewMember) int { return strings.Compare(a.ID, b.ID) })
}

// MemberName returns the name that a member gave, or that of the member whom they
// are joined to. While no entry names them, it returns their id.
func (v *View) MemberName(id string) string { return v.OwnName(v.ShownAs(id)) }

// OwnName is MemberName, but takes no notice of joins.
func (v *View) OwnName(id string) string {
	if m := v.members[id]; m != nil {
		return m.ownName()
	}
	return Shorten(id, MaxNameLength)
}

// showPerson returns nil for a member who is joined to another, or who has neither written a message nor added a node.
func (v *View) showPerson(m *member) *ViewNode {
	const quoteLength = 80
	var sources []Source
	for _, joined := range v.refreshRoster().joined[m.id] {
		if first := joined.first; first != nil {
			sources = append(sources, first.source(Prefix(strings.TrimSpace(first.readable()), quoteLength), 0))
		} else if add := v.rulings.firstAdd[joined.id]; add != nil {
			sources = append(sources, add.source(add.Node.Name))
		}
	}
	if len(sources) == 0 {
		return nil
	}
	source := slices.MinFunc(sources, compareSources)
	return &ViewNode{
		ID: PersonID(m.id), Type: Person, Name: v.MemberName(m.id), Status: StatusProposed,
		Clock: source.Clock, Member: m.id, Sources: []Source{source},
	}
}
