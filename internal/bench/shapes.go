package bench

import (
	_ "embed"
	"fmt"
	"io"
	"text/template"

	"golang.org/x/tools/txtar"
)

// A Shape is a family of programs that grow in one direction.
type Shape struct {
	Name string
	// Size is that of the member that is measured.
	Size     int
	template *template.Template
}

var (
	//go:embed shapes.txtar
	shapes []byte
	//go:embed excesses.txtar
	excesses []byte
)

// Shapes returns families of safe programs, whose checking should cost in proportion to their size.
func Shapes() []Shape { return parseShapes(shapes) }

// Excesses returns inputs far past real use, which should be answered quickly and briefly.
func Excesses() []Shape { return parseShapes(excesses) }

// Write generates the member of the given size.
func (s Shape) Write(w io.Writer, size int) error { return s.template.Execute(w, size) }

var arithmetic = template.FuncMap{
	"add": func(a, b int) int { return a + b },
	"sub": func(a, b int) int { return a - b },
	"mul": func(a, b int) int { return a * b },
}

func parseShapes(archive []byte) (all []Shape) {
	for _, file := range txtar.Parse(archive).Files {
		var s Shape
		if _, err := fmt.Sscan(file.Name, &s.Name, &s.Size); err != nil {
			panic(err)
		}
		s.template = template.Must(template.New(s.Name).Funcs(arithmetic).Parse(string(file.Data)))
		all = append(all, s)
	}
	return all
}
