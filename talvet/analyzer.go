package talvet

import (
	"context"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/talcheck/tal/talvet/listing"
)

// Analyzer reports each assembly function that is not proved or not supported.
var Analyzer = NewAnalyzer(Options{})

// NewAnalyzer is for a driver that builds with flags, which a pass cannot see.
func NewAnalyzer(options Options) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "talvet",
		Doc:  "prove amd64 assembly memory safe\n\nIt also checks the .tal files beside a package's Go files.",
		Run:  func(pass *analysis.Pass) (any, error) { return analyze(pass, options) },
	}
}

// folder returns that of a package's source. Cgo's output lies elsewhere, and points back by //line.
func folder(pass *analysis.Pass) string {
	for _, file := range pass.Files {
		if strings.HasSuffix(pass.Fset.File(file.Package).Name(), ".cgo1.go") {
			return filepath.Dir(pass.Fset.Position(file.Package).Filename)
		}
	}
	return filepath.Dir(pass.Fset.File(pass.Files[0].Package).Name())
}

func analyze(pass *analysis.Pass, options Options) (any, error) {
	if len(pass.Files) == 0 {
		return nil, nil
	}
	reports, err := Check(context.Background(), &Package{folder(pass), pass.Fset, pass.Files, pass.Pkg, pass.OtherFiles}, options)
	if err != nil {
		return nil, err
	}
	files := map[string]*token.File{}
	locate := func(at listing.Position) token.Pos {
		if files[at.File] == nil {
			text, err := os.ReadFile(at.File) // pass.ReadFile refuses headers
			if err != nil {
				return pass.Files[0].Pos()
			}
			files[at.File] = pass.Fset.AddFile(at.File, -1, len(text)+1)
			files[at.File].SetLinesForContent(append(text, '\n'))
		}
		return files[at.File].LineStart(min(max(at.Line, 1), files[at.File].LineCount()))
	}
	Rank(reports)
	for _, r := range reports {
		for i, f := range r.Findings {
			d := analysis.Diagnostic{Pos: locate(f.Position), Category: f.Code.ID, Message: r.Text(f)}
			if f.Note != "" {
				d.Related = []analysis.RelatedInformation{{Pos: locate(f.Related), Message: f.Note}}
			}
			if comment := directive + " " + r.Requires; r.Requires != "" && i == 0 {
				d.SuggestedFixes = []analysis.SuggestedFix{{Message: "add " + comment,
					TextEdits: []analysis.TextEdit{{Pos: r.Declaration, End: r.Declaration, NewText: []byte(comment + "\n")}}}}
			}
			pass.Report(d)
		}
	}
	return nil, nil
}
