package explain

import (
	"fmt"
	"strings"

	"github.com/talcheck/tal/internal/picture"
)

func (s Step) heading() string {
	if s.Paths > 1 {
		return fmt.Sprintf("line %d, path %d of %d: %s", s.Line, s.Path, s.Paths, s.Text)
	}
	return fmt.Sprintf("line %d: %s", s.Line, s.Text)
}

func (s Step) unchanged() bool { return s.After != nil && s.After.Formula() == s.Before.Formula() }

// String returns the step as text for a terminal.
func (s Step) String() string {
	var out strings.Builder
	field := func(name, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintf(&out, "  %-8s%s\n", name, strings.TrimSuffix(line, "\n"))
			name = ""
		}
	}
	out.WriteString(s.heading() + "\n")
	field("rule:", strings.Join(picture.Lines(s.Rule, 78), "\n"))
	field("before:", s.Before.String())
	if s.unchanged() {
		field("after:", "the same")
	} else if s.After != nil {
		field("after:", s.After.String())
	}
	drawn := s.Shown().Picture.Text()
	if s.Fault != nil {
		field("needed:", s.needed())
		field("fault:", strings.Join(picture.Lines(s.Fault.Message, 78), "\n"))
	}
	if s.Needed != nil && s.Needed.Picture.Text() != "" {
		drawn = beside("  what is there\n"+drawn, "  what is needed\n"+s.Needed.Picture.Text())
	}
	if drawn != "" {
		out.WriteString("\n")
	}
	for line := range strings.Lines(drawn) {
		out.WriteString("  " + line)
	}
	return out.String()
}

func (s Step) needed() string {
	if s.Needed != nil {
		return s.Needed.String()
	}
	return s.Fault.Needed
}

func beside(left, right string) string {
	lefts, rights := strings.Split(strings.TrimSuffix(left, "\n"), "\n"), strings.Split(strings.TrimSuffix(right, "\n"), "\n")
	columns := 0
	for _, line := range lefts {
		columns = max(columns, picture.Width(line)+4)
	}
	lefts = append(lefts, make([]string, max(0, len(rights)-len(lefts)))...)
	for i, line := range rights {
		lefts[i] += strings.Repeat(" ", columns-picture.Width(lefts[i])) + line
	}
	return strings.Join(lefts, "\n") + "\n"
}

// The measures of a page, in pixels.
const (
	pageWidth  = 1200
	leastCard  = 54 * picture.Column
	margin     = 16
	lineHeight = 20
)

// SVG draws each step on a card, in rows across one page.
func SVG(steps []Step) string {
	var page picture.Drawing
	for len(steps) > 0 {
		var row []picture.Drawing
		width, height, top := 0, 0, page.Height+min(page.Height, margin)
		for _, s := range steps {
			card := s.card()
			if width += card.Width + 3*margin; width > pageWidth && len(row) > 0 {
				break
			}
			row, height = append(row, card), max(height, card.Height+2*margin)
		}
		x := 0
		for i, card := range row {
			colour := "#d3d9df"
			if steps[i].Fault != nil {
				colour = picture.Alarm
			}
			page.Add(`<rect x="%d" y="%d" width="%d" height="%d" rx="10" fill="#fff" stroke="%s"/>`, x, top, card.Width+2*margin, height, colour)
			page.Place(x+margin, top+margin, card)
			x += card.Width + 3*margin
		}
		page.Width, page.Height, steps = max(page.Width, x-margin), top+height, steps[len(row):]
	}
	return page.SVG()
}

// A card is a drawing that grows downwards.
type card struct{ picture.Drawing }

func (s Step) card() picture.Drawing {
	var pictures card
	drawn := s.Shown().Picture.Drawing()
	if s.Needed == nil || s.Needed.Picture.Text() == "" {
		pictures.Place(0, 0, drawn)
	} else {
		x := max(drawn.Width, 14*picture.Column) + 3*margin
		pictures.Write(0, lineHeight/2, picture.Muted, "", "what is there")
		pictures.Write(x, lineHeight/2, picture.Alarm, "", "what is needed")
		pictures.Place(0, lineHeight+6, drawn)
		pictures.Place(x, lineHeight+6, s.Needed.Picture.Drawing())
		pictures.Width = max(pictures.Width, x+14*picture.Column)
		pictures.Add(`<path d="M%d 0 V%d" stroke="#d3d9df"/>`, x-3*margin/2, pictures.Height)
	}

	c := card{picture.Drawing{Width: max(leastCard, pictures.Width)}}
	c.prose(picture.Ink, ` font-weight="bold"`, s.heading())
	c.prose(picture.Muted, "", s.Rule)
	c.Place(0, c.Height+margin/2, pictures.Drawing)
	c.Height += margin / 2
	c.formula("before", s.Before.Parts)
	if s.unchanged() {
		c.formula("after", []picture.Part{{Text: "the same"}})
	} else if s.After != nil {
		c.formula("after", s.After.Parts)
	}
	if s.Fault != nil {
		if s.Needed != nil {
			c.formula("needed", s.Needed.Parts)
		}
		c.Height += margin / 2
		c.prose(picture.Alarm, "", s.Fault.Code+": "+s.Fault.Message)
	}
	return c.Drawing
}

func (c *card) prose(colour, attributes, text string) {
	for _, line := range picture.Lines(text, c.Width/picture.Column) {
		c.Write(0, c.Height+lineHeight/2, colour, attributes, line)
		c.Width, c.Height = max(c.Width, picture.Width(line)*picture.Column), c.Height+lineHeight
	}
}

func (c *card) formula(name string, parts []picture.Part) {
	const indent = 7 * picture.Column
	c.Height += margin / 2
	c.Write(0, c.Height+lineHeight/2, picture.Muted, "", name)
	for _, line := range picture.Wrap(parts, (c.Width-indent)/picture.Column) {
		x, y := indent, c.Height+lineHeight/2
		for i, part := range line {
			if i == 0 {
				part.Join = strings.TrimPrefix(part.Join, " ")
			}
			x += len(part.Join) * picture.Column
			c.Write(x-picture.Column, y, picture.Muted, ` text-anchor="end"`, strings.TrimSpace(part.Join))
			width := picture.Width(part.Text) * picture.Column
			if part.Changed {
				c.Add(`<rect x="%d" y="%d" width="%d" height="18" rx="4" fill="%s"/>`, x-2, y-9, width+2, picture.Highlight)
			}
			c.Write(x, y, picture.Ink, "", part.Text)
			x += width
		}
		c.Width, c.Height = max(c.Width, x), c.Height+lineHeight
	}
}
