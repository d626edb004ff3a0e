package engine

import (
	"io/fs"
	"path"
	"slices"

	"github.com/talcheck/tal/examples"
)

// An Example is a text for one of the page's languages.
type Example struct {
	Language string `json:"language"`
	Name     string `json:"name"`
	Text     string `json:"text"`
}

// starters come before the files, so each language opens with something short.
var starters = []Example{
	{"tal", "a first program", `; Put the cursor on any instruction.
; Then move "select 0" down to just before
; "halt", where its region has ended.
machine minikam

main:
    letRgnInf       ; make a region
    push
    alloc 1         ; with one cell
    swap
    immed1 7
    store 0         ; write the cell
    swap
    select 0        ; and read it
    swap
    pop
    endRgnInf       ; end the region
    swap
    halt
`},
	{"ml", "a first program", `fun upto 0 = []
  | upto n = n :: upto (n - 1)

fun sum [] = 0
  | sum (x :: rest) = x + sum rest

val result = sum (upto 10)
`},
	{"forth", "a first program", `: square ( n -- n*n )  dup * ;
: squares ( n -- )  0 do i square . loop ;

10 squares
`},
	{"sequent", "separate cells commute", "a[int] * b[char] |- b[char] * a[int]\n"},
	{"sequent", "adjacent cells are separate", "x:N, y:N || x[int] :: y[int] |- y[int] * x[int]\n"},
	{"sequent", "adjacent cells do not commute", "x:N, y:N || x[int] :: y[int] |- y[int] :: x[int]\n"},
	{"sequent", "containment distributes", "r[a[int] * b[int]] |- r.a[int] * r.b[int]\n"},
	{"sequent", "a cell cannot leak", "a[S(b)] * b[int] |- a[S(b)]\n"},
	{"sequent", "two pointers may alias", "x:N, y:N || (x[int] * top) & (y[int] * top)\n  |- x[int] * y[int] * top\n"},
}

var languages = map[string]string{".tal": "tal", ".sml": "ml", ".fs": "forth"}

func listExamples() (Reply, error) {
	list := slices.Clone(starters)
	err := fs.WalkDir(examples.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if language := languages[path.Ext(name)]; err == nil && language != "" {
			var text []byte
			text, err = examples.Files.ReadFile(name)
			list = append(list, Example{Language: language, Name: name, Text: string(text)})
		}
		return err
	})
	return Reply{Examples: list}, err
}
