package verify_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck/verify"
)

// What users have stored must verify in every later release. A change that
// breaks this test needs a new version of the format, and a migration.
func TestStoredCertificates(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/certificates/*.v1")
	if len(paths) == 0 {
		t.Fatal("no certificate is stored")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(strings.TrimSuffix(path, ".v1") + ".tal")
		if err != nil {
			t.Fatal(err)
		}
		if refusals, err := verify.Verify(t.Context(), read(t, string(text)).Program, data); err != nil || len(refusals) > 0 {
			t.Errorf("%s: %v %v", path, err, refusals)
		}
	}
}
