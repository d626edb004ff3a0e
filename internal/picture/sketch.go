package picture

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A sketch is a view in the making.
type sketch struct {
	Artist
	printer formulae.Printer
	drawn   []drawn
	ids     []string
	places  map[string]*Box // by the text of each place that is a box
}

// drawn is a cell, the piece that it shows, and the box that it is in.
type drawn struct {
	piece
	cell *Cell
	box  *Box
}

func (a Artist) sketch() *sketch {
	return &sketch{Artist: a, printer: formulae.Printer{Dialect: a.Dialect}, places: map[string]*Box{}}
}

func (s *sketch) term(t formulae.Term) string {
	if t.IsRoot() {
		return ""
	}
	return s.printer.Term(t)
}

func (s *sketch) located(p piece) string { return s.printer.Formula(formulae.In(p.place, p.formula)) }

func (s *sketch) newID() string {
	s.ids = append(s.ids, fmt.Sprint("c", len(s.ids)+1))
	return s.ids[len(s.ids)-1]
}

func (s *sketch) view(rows []row) (v View) {
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return len(r) == 1 && !r[0].changed && s.Quiet != nil && s.Quiet(r[0].formula, r[0].place)
	})
	want(rows)
	rows, omitted := prune(rows)
	v.Picture.Memory = &Box{}
	for _, r := range rows {
		v.Parts = append(v.Parts, s.draw(r, v.Picture.Memory, &v.Picture.Registers, len(rows) == 1 && omitted == 0)...)
	}
	if omitted > 0 {
		rest := &Cell{ID: s.newID(), Kind: Omitted, Value: fmt.Sprint(omitted, " more parts")}
		v.Picture.Memory.Boxes = append(v.Picture.Memory.Boxes, &Box{Strips: [][]*Cell{{rest}}})
		v.Parts = append(v.Parts, Part{Join: " * ", Text: "…", Cells: []string{rest.ID}})
	}
	if len(v.Parts) == 0 {
		v.Parts = []Part{{Text: "emp"}}
	}
	v.Parts[0].Join = ""
	for _, d := range s.drawn {
		if f := d.formula; f.Op == formulae.OpSingle && f.Term.Head() != nil {
			d.cell.Target = s.target(f.Term)
		}
	}
	return v
}

// want marks registers, what they point at, and what has changed.
func want(rows []row) {
	var targets []formulae.Term
	for _, r := range rows {
		if r[0].register() > 0 && r[0].formula.Op == formulae.OpSingle {
			targets = append(targets, r[0].formula.Term)
		}
	}
	for _, r := range rows {
		for i, p := range r {
			r[i].wanted = p.changed || p.register() > 0 || slices.ContainsFunc(targets, func(t formulae.Term) bool {
				return t.Equal(p.place) || p.isStatus() && t.Parent().Equal(p.place)
			})
		}
	}
}

// draw adds a row to a box, or to the registers, and returns its parts.
func (s *sketch) draw(r row, into *Box, registers *[]*Cell, alone bool) (parts []Part) {
	var strip []*Cell
	box, parent := into, formulae.Root
	if i := slices.IndexFunc(r, func(p piece) bool { return p.formula != nil && p.isRun() }); i >= 0 {
		parent = r[i].place.Parent()
		box = s.box(into, parent)
	}
	// A row under one place is written inside it, as in stack[more< :: l[int]].
	if len(r) == 1 || slices.ContainsFunc(r, func(p piece) bool {
		return p.formula != nil && !p.place.Equal(parent) && !p.place.Parent().Equal(parent)
	}) {
		parent = formulae.Root
	}
	for i, p := range r {
		part, first := Part{Join: " :: ", Changed: p.changed}, len(s.ids)
		if p.formula == nil {
			strip = append(strip, &Cell{ID: s.newID(), Kind: Omitted, Value: "…"})
			parts = append(parts, Part{Join: " :: ", Text: "…", Cells: []string{strip[len(strip)-1].ID}})
			continue
		}
		region, isRegion := s.region(p)
		switch f := p.formula; {
		case f.Op == formulae.OpReadable:
			constants := s.cell(piece{formula: formulae.Array(f.Parts[0].Term, f.Parts[1]), place: f.Term, changed: p.changed}, nil)
			constants.Value += ", read only"
			strip, part.Cells = append(strip, constants), []string{constants.ID}
		case f.IsFact():
		case isRegion:
			part.Cells = s.drawRegion(p, s.box(into, region))
		case (f.Op == formulae.OpWith || f.Op == formulae.OpChoice) && !f.IsType() && len(f.Parts) <= maxSides && len(s.ids) < 2*maxPieces:
			s.drawSides(p, s.box(into, formulae.Root))
			part.Cells = slices.Clone(s.ids[first:])
		case p.register() > 0 && registers != nil:
			*registers = append(*registers, s.cell(p, nil))
			part.Cells = slices.Clone(s.ids[first:])
		default:
			strip = append(strip, s.cell(p, box))
			part.Cells = slices.Clone(s.ids[first:])
		}
		part.Text = s.text(r, i, parent, alone)
		parts = append(parts, part)
	}
	if strip != nil {
		box.Strips = append(box.Strips, strip)
	}
	if parts[0].Join = " * "; !parent.IsRoot() {
		parts[0].Text = s.term(parent) + "[" + parts[0].Text
		parts[len(parts)-1].Text += "]"
	} else if len(parts) > 1 && !alone {
		parts[0].Text = "(" + parts[0].Text
		parts[len(parts)-1].Text += ")"
	}
	return parts
}

// text writes one piece of a row, as seen from a place around them all.
func (s *sketch) text(r row, i int, from formulae.Term, alone bool) string {
	p, isRun := r[i], func(i int) bool {
		return 0 <= i && i < len(r) && r[i].formula != nil && r[i].isRun() && r[i].formula.IsCell()
	}
	switch {
	case p.formula.Op == formulae.OpBelow && isRun(i+1) && r[i+1].place.Parent().Equal(from):
		return "more<"
	case p.formula.Op == formulae.OpAbove && isRun(i-1) && r[i-1].place.Parent().Equal(from):
		return "more>"
	case p.place.Equal(from):
		p.place = formulae.Root
	case !from.IsRoot():
		p.place = p.place.Last()
	}
	text := Shorten(s.located(p), maxPartText)
	if op := p.formula.Op; p.place.IsRoot() && formulae.OpWith <= op && op <= formulae.OpExists && !(alone && len(r) == 1) {
		return "(" + text + ")"
	}
	return text
}

// box returns the box for a place, within the outermost one.
func (s *sketch) box(outermost *Box, place formulae.Term) *Box {
	if place.IsRoot() {
		return outermost
	}
	key := outermost.ID + " " + s.term(place)
	if s.places[key] == nil {
		outer := s.box(outermost, place.Parent())
		s.places[key] = &Box{ID: s.newID(), Title: Shorten(s.term(place.Last()), maxValue)}
		outer.Boxes = append(outer.Boxes, s.places[key])
	}
	return s.places[key]
}

func (s *sketch) drawRegion(p piece, b *Box) (ids []string) {
	region, _ := s.region(p)
	b.Dead, b.Changed = p.formula.Op == formulae.OpDead, p.changed
	if b.Title = "region " + Shorten(s.term(region), maxValue) + ": live"; b.Dead {
		b.Title = "region " + Shorten(s.term(region), maxValue) + ": dead"
	}
	return []string{b.ID}
}

const maxSides = 4

// drawSides draws each side of & or | in a box of its own.
func (s *sketch) drawSides(p piece, into *Box) {
	whole := &Box{ID: s.newID(), Title: "one of these", Changed: p.changed}
	if p.formula.Op == formulae.OpWith {
		whole.Title = "one memory, each of these"
	}
	into.Boxes = append(into.Boxes, whole)
	for i, f := range p.formula.Parts {
		side := &Box{ID: s.newID(), Title: fmt.Sprint("side ", i+1)}
		whole.Boxes = append(whole.Boxes, side)
		rows, omitted := prune(s.arrange(s.rows(f, p.place)))
		for _, r := range rows {
			if parts := s.draw(r, side, nil, false); r[0].formula != nil && r[0].formula.IsFact() {
				side.Title = Shorten(side.Title+" "+parts[0].Text, maxValue)
			}
		}
		if omitted > 0 {
			side.Strips = append(side.Strips, []*Cell{{ID: s.newID(), Kind: Omitted, Value: "…"}})
		}
	}
}

func (s *sketch) cell(p piece, in *Box) *Cell {
	c := &Cell{ID: s.newID(), Kind: Value, Name: s.term(p.place.Last()), Changed: p.changed, place: s.term(p.place)}
	switch f := p.formula; {
	case f.Op == formulae.OpBelow || f.Op == formulae.OpMoreDown:
		c.Kind, c.Name, c.Value, c.place = Reserve, "", "more<", "below "+c.place
	case f.Op == formulae.OpAbove || f.Op == formulae.OpMoreUp:
		c.Kind, c.Value = Reserve, "more>"
	case !p.isRun():
		c.Kind, c.Name, c.Value = Folded, "", s.located(p)
	case f.Op == formulae.OpAny || f.Op == formulae.OpJunk && f.Term == formulae.Number(s.Dialect.Word):
		c.Kind, c.Value = Junk, "junk"
	case f.Op == formulae.OpJunk:
		c.Kind, c.Value = Run, "junk × "+s.term(f.Term)
	case f.Op == formulae.OpArray:
		c.Kind, c.Value = Run, s.printer.Formula(f.Body())+" × "+s.term(f.Term)
	case f.Op == formulae.OpSingle:
		c.Value = s.printer.Term(f.Term)
	default:
		c.Value = s.printer.Formula(f)
	}
	c.Name, c.Value = Shorten(c.Name, maxValue), Shorten(c.Value, maxValue)
	s.drawn = append(s.drawn, drawn{p, c, in})
	return c
}

// target returns the ID of what is drawn at a place, or "".
func (s *sketch) target(place formulae.Term) string {
	if b := s.places[" "+s.term(place)]; b != nil {
		return b.ID
	}
	for _, fits := range []func(piece) bool{
		func(p piece) bool { return p.isRun() && p.formula.Op != formulae.OpBelow && p.place.Equal(place) },
		func(p piece) bool { return s.covers(p, place) },
		func(p piece) bool { // a definition, such as list(p)
			return p.formula.Op == formulae.OpCall && !p.isRun() && slices.ContainsFunc(p.formula.Parts, func(arg *formulae.Formula) bool {
				return arg.Op == formulae.OpTerm && arg.Term.Equal(place)
			})
		},
	} {
		if i := slices.IndexFunc(s.drawn, func(d drawn) bool { return fits(d.piece) }); i >= 0 {
			return s.drawn[i].cell.ID
		}
	}
	return s.beyond(place)
}

// covers reports whether a place is in a run, or is an index into it.
func (s *sketch) covers(p piece, place formulae.Term) bool {
	defer unlessOverflow()
	if !p.isRun() {
		return false
	}
	skipped, related := place.Distance(p.place)
	if !related {
		return false
	}
	n, constant := skipped.Constant()
	end, _ := p.end(s.Dialect)
	switch p.formula.Op {
	case formulae.OpBelow:
		return constant && n < 0
	case formulae.OpAbove:
		return constant && n >= 0
	}
	if end.SameBase(place) && place.Offset >= end.Offset {
		return false
	}
	return constant && n >= 0 || !constant && (p.formula.Op == formulae.OpArray || p.formula.Op == formulae.OpJunk)
}

// beyond adds a cell for a place just past the end of a strip, and returns its ID.
func (s *sketch) beyond(place formulae.Term) string {
	for _, d := range s.drawn {
		if end, ok := d.end(s.Dialect); !ok || d.box == nil || !end.Equal(place) {
			continue
		}
		for i, strip := range d.box.Strips {
			last := strip[len(strip)-1]
			if last == d.cell {
				last = &Cell{ID: s.newID(), Kind: Outside, Name: Shorten(s.term(place.Last()), maxValue), Value: "not owned", place: s.term(place)}
				d.box.Strips[i] = append(strip, last)
			}
			if last.Kind == Outside && last.place == s.term(place) {
				return last.ID
			}
		}
	}
	return ""
}
