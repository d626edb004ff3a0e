package picture

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width returns the columns that a text takes in a terminal.
func Width(text string) (columns int) {
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if r < 0x300 {
		return 1
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	} else if unicode.Is(unicode.Mn, r) {
		return 0
	}
	return 1
}

// Shorten cuts a text to so many columns.
func Shorten(text string, columns int) string {
	used := 0
	for i, r := range text {
		if used += max(runeWidth(r), 1); used >= columns && len(text) > i+len(string(r)) {
			return text[:i] + "…"
		}
	}
	return text
}

// Lines breaks a text at spaces, into lines of about so many columns.
func Lines(text string, columns int) (lines []string) {
	if text != "" && Width(text) <= columns {
		return []string{text}
	}
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && Width(lines[last]+word) < columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func pad(text string, columns int) string { return fill(text, " ", columns) }

func fill(text, filler string, columns int) string {
	return text + strings.Repeat(filler, max(0, columns-Width(text)))
}

// A textLine is a line of a picture, without the boxes around it.
type textLine struct {
	text     string
	depth    int // how many boxes it is in
	edge     [2]string
	id, goal string // of its cell or box, and of what that points at
	changed  bool
}

// Text draws the picture for a terminal. What has changed has a * in the margin.
func (p Picture) Text() string {
	names, values := 0, 0
	for c := range p.Cells() {
		names, values = max(names, Width(c.Name)), max(values, Width(c.Value))
	}
	var lines []textLine
	cell := func(c *Cell, depth int, left, right, filler string) {
		text := pad(c.Name, names) + " " + left + " " + fill(c.Value+" ", filler, values+1) + right
		lines = append(lines, textLine{text: text, depth: depth, id: c.ID, goal: c.Target, changed: c.Changed})
	}
	for _, c := range p.Registers {
		cell(c, 0, "[", "]", " ")
	}
	var box func(b *Box, depth int, dead bool)
	box = func(b *Box, depth int, dead bool) {
		inside, filler := depth, " "
		if dead = dead || b.Dead; dead {
			filler = "░"
		}
		if b.Title != "" {
			lines = append(lines, textLine{text: "─ " + b.Title + " ", depth: depth, edge: [2]string{"╭", "╮"}, id: b.ID, changed: b.Changed})
			inside++
		}
		for _, strip := range b.Strips {
			rule := func(left, right string) {
				lines = append(lines, textLine{text: pad("", names+1) + left + strings.Repeat("─", values+2) + right, depth: inside})
			}
			if strip[0].Kind != Reserve || strip[0].Name != "" {
				rule("┌", "┐")
			}
			closed := false
			for i, c := range strip {
				switch {
				case c.Kind == Outside:
					rule("└", "┘")
					closed = true
					cell(c, inside, " ", " ", " ")
				case c.Kind == Reserve || c.Kind == Omitted:
					cell(c, inside, "┊", "┊", filler)
					closed = i > 0 && c.Kind == Reserve || c.Name != ""
				default:
					cell(c, inside, "│", "│", filler)
					closed = false
				}
			}
			if !closed {
				rule("└", "┘")
			}
		}
		for _, inner := range b.Boxes {
			box(inner, inside, dead)
		}
		if b.Title != "" {
			lines = append(lines, textLine{depth: depth, edge: [2]string{"╰", "╯"}})
		}
	}
	if p.Memory != nil {
		box(p.Memory, 0, false)
	}
	return join(lines, len(p.Registers))
}

// join draws the boxes around lines. Arrows from the registers, which are the
// first lines, run on the left, and the others on the right.
func join(lines []textLine, registers int) string {
	columns, at := 0, map[string]int{}
	for i, l := range lines {
		columns, at[l.id] = max(columns, Width(l.text+l.edge[0]+l.edge[1])+4*l.depth), i
	}
	var lefts, rights []arrow
	leftEnds, rightEnds := map[int]string{}, map[int]string{}
	for i, l := range lines {
		switch to, ok := at[l.goal]; {
		case !ok || l.goal == "" || to == i:
		case i < registers:
			lefts, leftEnds[i], leftEnds[to] = append(lefts, arrow{from: i, to: to}), "●", "▶"
		default:
			rights = append(rights, arrow{from: i, to: to})
			rightEnds[i], rightEnds[to] = strings.TrimSuffix(rightEnds[i], "●")+"●", "◀"+strings.TrimPrefix(rightEnds[to], "◀")
		}
	}
	leftLanes, rightLanes := route(lefts), route(rights)

	var out strings.Builder
	for i, l := range lines {
		inner, text := columns-4*l.depth, l.text
		if l.edge[0] != "" {
			text = fill(l.edge[0]+text, "─", inner-1) + l.edge[1]
		}
		if end := rightEnds[i]; end != "" {
			text = fill(text+end, "─", inner+2*l.depth+2)
		} else {
			text = pad(text, inner) + strings.Repeat(" │", l.depth) + "  "
		}
		switch end := leftEnds[i]; {
		case end != "":
			text = strings.Repeat("─", 2*l.depth) + end + " " + text
		case leftLanes > 0:
			text = "  " + strings.Repeat("│ ", l.depth) + text
		default:
			text = strings.Repeat("│ ", l.depth) + text
		}
		text = either(l.changed, "* ", "  ") + crossings(lefts, leftLanes, i, true) + text + crossings(rights, rightLanes, i, false)
		out.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	return out.String()
}

// crossings draws the lanes on one side, at one height.
func crossings(arrows []arrow, lanes, height int, onLeft bool) (text string) {
	const up, down, left, right = 1, 2, 4, 8
	strokes, inwards := make([]int, lanes), left
	if onLeft {
		inwards = right
	}
	for _, a := range arrows {
		top, bottom := min(a.from, a.to), max(a.from, a.to)
		if top < height && height <= bottom {
			strokes[a.lane] |= up
		}
		if top <= height && height < bottom {
			strokes[a.lane] |= down
		}
		if height == top || height == bottom {
			strokes[a.lane] |= inwards
			for lane := range a.lane {
				strokes[lane] |= left | right
			}
		}
	}
	if onLeft {
		slices.Reverse(strokes)
	}
	for _, s := range strokes {
		text += string([]rune(" ╵╷│╴╯╮┤╶╰╭├─┴┬┼")[s]) + either(s&right != 0, "─", " ")
	}
	return text
}
