package verify_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

var pageMark = regexp.MustCompile(`(?m)^; --- (.*)\n`)

// samples returns every program under testdata and examples that can be read.
// A file may hold several, each after a line "; --- name".
func samples(t testing.TB) (all []*talcheck.Program) {
	add := func(name, text string) {
		if p, _ := talcheck.Read(t.Context(), diag.NewSource(name, []byte(text))); p != nil {
			all = append(all, p)
		}
	}
	for _, folder := range []string{"testdata", "examples"} {
		err := filepath.WalkDir(filepath.Join("../..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".tal" {
				return err
			}
			data, err := os.ReadFile(path)
			pages, titles := pageMark.Split(string(data), -1), pageMark.FindAllStringSubmatch(string(data), -1)
			if len(titles) == 0 {
				add(path, pages[0])
			}
			for i, title := range titles {
				add(path+"/"+title[1], pages[0]+pages[i+1])
			}
			return err
		})
		if err != nil && !os.IsNotExist(err) {
			t.Fatal(err)
		}
	}
	return all
}

func read(t testing.TB, text string) *talcheck.Program {
	t.Helper()
	p, diagnostics := talcheck.Read(t.Context(), diag.NewSource("test.tal", []byte(text)))
	if p == nil {
		t.Fatal(diagnostics)
	}
	return p
}

func certify(t testing.TB, p *talcheck.Program) []byte {
	t.Helper()
	data, diagnostics, err := p.Certify(t.Context(), talcheck.Options{})
	if data == nil {
		t.Fatal(diagnostics, err)
	}
	return data
}

// refusal returns why a certificate is refused, or the zero Diagnostic.
func refusal(t testing.TB, p *talcheck.Program, data []byte) diag.Diagnostic {
	t.Helper()
	diagnostics, err := verify.Verify(t.Context(), p.Program, data)
	if err == nil && len(diagnostics) == 0 {
		return diag.Diagnostic{}
	}
	if err != nil || len(diagnostics) > 1 || diag.Status(diagnostics) != diag.Rejected || strings.Contains(diagnostics[0].Message, "runtime error") {
		t.Fatalf("%s: the refusal is not clean: %v, %v", p.Source.Name, diagnostics, err)
	}
	return diagnostics[0]
}

// unpack returns the records of each part of a certificate.
func unpack(t testing.TB, data []byte) (parts [][][]byte) {
	file, err := certificate.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range append([]certificate.Part{file.Annotations, file.Lemmas}, file.Code...) {
		records, err := new(certificate.Inflater).Records(part)
		if err != nil {
			t.Fatal(err)
		}
		for i := range records {
			records[i] = bytes.Clone(records[i])
		}
		parts = append(parts, records)
	}
	return parts
}

// forge returns a certificate with the right checksum, and the digest of p.
func forge(p *talcheck.Program, parts [][][]byte) []byte {
	return certificate.Pack(certificate.Digest(p.Program), parts)
}
