package picture

import (
	"fmt"
	"html"
	"strings"
	"unicode"
)

// The measures of a drawing, in pixels. Text is monospaced, so columns give its width.
const (
	Column     = 8 // no less than a character of any usual font at 13 pixels
	rowHeight  = 26
	gap        = 10
	gutter     = 64 // between the registers and the memory
	laneWidth  = 10
	titleSpace = 26
)

// The colours of a drawing.
const (
	Ink       = "#1f2933"
	Muted     = "#66727f"
	Highlight = "#ffe9a8"
	Alarm     = "#c92a2a"
	pointer   = "#1c64c8"
	deadInk   = "#868e96"
)

// A Drawing is SVG elements that lie between the origin and a corner.
type Drawing struct {
	Width, Height int
	elements      []string
}

// Add adds an element. Its arguments must not be users' text: see [Drawing.Write].
func (d *Drawing) Add(format string, args ...any) {
	d.elements = append(d.elements, fmt.Sprintf(format, args...))
}

// Write adds a line of text, whose middle is at height y.
func (d *Drawing) Write(x, y int, colour, attributes, text string) {
	if text == "" {
		return
	}
	visible := strings.Map(func(r rune) rune { // XML has no way to write a control character
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
	d.Add(`<text x="%d" y="%d" fill="%s"%s>%s</text>`, x, y+4, colour, attributes, html.EscapeString(visible))
}

// Place adds another drawing, and grows to hold it.
func (d *Drawing) Place(x, y int, part Drawing) {
	d.Add(`<g transform="translate(%d %d)">`, x, y)
	d.elements = append(append(d.elements, part.elements...), "</g>")
	d.Width, d.Height = max(d.Width, x+part.Width), max(d.Height, y+part.Height)
}

// SVG returns the drawing as a document, on white and with a margin.
func (d Drawing) SVG() string {
	w, h := d.Width+2*gap, d.Height+2*gap
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d %[3]d %[1]d %[2]d" `+
		`font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="13">`+"\n"+
		`<rect x="%[3]d" y="%[3]d" width="%[1]d" height="%[2]d" rx="8" fill="#fff"/>`+"\n%[4]s\n</svg>\n", w, h, -gap, strings.Join(d.elements, "\n"))
}

// SVG returns the picture as a document. Each cell and box is a group whose
// data-id is its ID, and whose first child is its outline.
func (p Picture) SVG() string { return p.Drawing().SVG() }

// A port is where arrows meet a cell or a box.
type port struct {
	left, right, y int
	dead           bool
}

// A canvas draws one picture: registers on the left, and memory in one column.
type canvas struct {
	Drawing
	ports         map[string]port
	names, values int // the widths of the two halves of a cell
}

// Drawing returns the picture as SVG elements.
func (p Picture) Drawing() Drawing {
	c := canvas{ports: map[string]port{}}
	x, registers := 0, map[*Cell]bool{}
	c.measure(Picture{Registers: p.Registers})
	for i, cell := range p.Registers {
		c.cell(cell, 0, 1+i*(rowHeight+6), false)
		c.Width, c.Height = c.names+c.values+1, 2+i*(rowHeight+6)+rowHeight
		x, registers[cell] = c.Width+gutter, true
	}
	if c.measure(Picture{Memory: p.Memory}); p.Memory != nil && len(p.Memory.Strips)+len(p.Memory.Boxes) > 0 {
		width := c.names + c.values
		for _, b := range p.Memory.all() {
			width = max(width, Width(b.Title)*Column)
		}
		c.values = width - c.names
		indent := gap * p.Memory.depth()
		c.Height = max(c.Height, c.box(p.Memory, x, 1, indent, false)-gap+1)
		c.Width = x + width + 2*indent + 1
	}

	var arrows []arrow
	ends := map[int]int{} // the right edge at each height
	for cell := range p.Cells() {
		from, to := c.ports[cell.ID], c.ports[cell.Target]
		switch {
		case cell.Target == "" || cell.Target == cell.ID:
		case registers[cell] && to.left >= x:
			c.arrow(from.right-10, from.y, to.left, to.y, -1, to.dead, fmt.Sprintf("H%d C%d %d %d %d %d %d H%d",
				from.right, from.right+gutter/2, from.y, x-gutter/2-6, to.y, x-6, to.y, to.left-6))
		case from.left >= x && to.left >= x:
			arrows, ends[from.y], ends[to.y] = append(arrows, arrow{from: from.y, to: to.y, dead: to.dead}), from.right, to.right
		}
	}
	lanes := route(arrows)
	for _, a := range arrows {
		lane, bend := c.Width+(a.lane+1)*laneWidth+8, 6
		if a.to < a.from {
			bend = -bend
		}
		y := a.to - bend // beside any arrow that leaves the same cell
		c.arrow(ends[a.from]-10, a.from, ends[a.to], y, 1, a.dead, fmt.Sprintf("H%d q6 0 6 %d V%d q0 %d -6 %[4]d H%d", lane-6, bend, y-bend, bend, ends[a.to]+6))
	}
	if lanes > 0 {
		c.Width += lanes*laneWidth + 10
	}
	return c.Drawing
}

func (c *canvas) measure(p Picture) {
	c.names, c.values = 0, 9*Column
	for cell := range p.Cells() {
		c.names, c.values = max(c.names, (Width(cell.Name)+2)*Column), max(c.values, (Width(cell.Value)+4)*Column)
	}
}

// depth returns how many boxes with titles lie inside one another in b, itself included.
func (b *Box) depth() (n int) {
	for _, inner := range b.Boxes {
		n = max(n, inner.depth())
	}
	if b.Title != "" {
		n++
	}
	return n
}

// box draws b from x and y on, with its cells indented, and returns the next free height.
func (c *canvas) box(b *Box, x, y, indent int, dead bool) int {
	top, outline, width, inset := y, len(c.elements), c.names+c.values+2*indent, 0
	if dead = dead || b.Dead; b.Title != "" {
		c.Add("")
		c.ports[b.ID], y, inset = port{x, x + width, y + titleSpace/2, dead}, y+titleSpace, gap
		c.Write(x+gap, top+titleSpace/2+1, either(dead, Muted, Ink), ` font-weight="bold"`, b.Title)
		c.Add("</g>")
	}
	for _, strip := range b.Strips {
		for _, cell := range strip {
			c.cell(cell, x+indent, y, dead)
			y += rowHeight
		}
		y += gap
	}
	for _, inner := range b.Boxes {
		y = c.box(inner, x+inset, y, indent-inset, dead)
	}
	if b.Title == "" {
		return y
	}
	paint := `fill="#eef4fb" stroke="#9db7d5"`
	if dead {
		paint = `fill="#e4e6e9" stroke="#a4abb3" stroke-dasharray="5 3"`
	} else if strings.HasPrefix(b.Title, "region ") {
		paint = `fill="#ebf7ee" stroke="#7dbb8c"`
	}
	c.elements[outline] = fmt.Sprintf(`<g data-id="%s" class="box"><rect x="%d" y="%d" width="%d" height="%d" rx="8" %s/>`, b.ID, x, top, width, y-top, paint)
	if b.Changed {
		c.elements[outline] += fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="18" rx="4" fill="%s"/>`, x+gap-4, top+4, Width(b.Title)*Column+8, Highlight)
	}
	return y + gap
}

func (c *canvas) cell(cell *Cell, x, y int, dead bool) {
	left, middle := x+c.names, y+rowHeight/2
	c.ports[cell.ID] = port{left, left + c.values, middle, dead}
	ink, fill, shape := either(dead, deadInk, Ink), either(dead, "#f1f2f4", "#fff"), ""
	switch cell.Kind {
	case Reserve, Omitted:
		ink, fill, shape = Muted, "#f6f8fa", ` stroke-dasharray="3 3"`
	case Outside:
		ink, fill, shape = deadInk, "none", ` stroke-opacity="0"`
	case Folded:
		fill, shape = either(dead, fill, "#f4f0fb"), ` rx="10"`
	case Junk:
		ink = deadInk
	}
	c.Add(`<g data-id="%s" class="cell %s"><rect x="%d" y="%d" width="%d" height="%d" fill="%s" stroke="%s"%s/>`,
		cell.ID, cell.Kind, left, y, c.values, rowHeight, either(cell.Changed, Highlight, fill), either(dead, "#a4abb3", "#52606d"), shape)
	c.Write(left-Column, middle, Muted, ` text-anchor="end"`, cell.Name)
	c.Write(left+Column, middle, ink, "", cell.Value)
	c.Add("</g>")
	if cell.Name != "" {
		c.ports[cell.ID] = port{left - (Width(cell.Name)+1)*Column - 3, left + c.values, middle, dead}
	}
}

// arrow draws a path from a dot to a tip, whose back is on the given side.
func (c *canvas) arrow(x, y, tipX, tipY, side int, dangles bool, path string) {
	colour := either(dangles, Alarm, pointer)
	c.Add(`<g class="arrow" fill="%s"><circle cx="%d" cy="%d" r="3"/><path d="M%[2]d %[3]d %[4]s" fill="none" stroke="%[1]s" stroke-width="1.5"/><path d="M%[5]d %[6]d l%[7]d -4 v8 z"/></g>`,
		colour, x, y, path, tipX, tipY, 8*side)
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
