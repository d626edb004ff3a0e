package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCertifyAndVerify(t *testing.T) {
	const safe, unsafe = "machine minikam\nmain:\n    immed1 7\n    halt\n", "machine minikam\nmain:\n    halt\n"
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	contents := func(name string) string {
		data, _ := os.ReadFile(name)
		return string(data)
	}
	expect := func(command, stdin string, status int, want string) {
		t.Helper()
		var out strings.Builder
		if got := run(t.Context(), strings.Fields(command), strings.NewReader(stdin), &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Errorf("talcheck %s: status %d, want %d and %q in:\n%s", command, got, status, want, &out)
		}
	}
	write("safe.tal", safe)
	write("unsafe.tal", unsafe)
	expect("certify safe.tal -o safe.cert", "", 0, "safe.tal: certified")
	certificate := contents("safe.cert")
	expect("verify safe.tal safe.cert", "", 0, "safe.tal: verified, 2 instructions in 1 block")
	expect("certify - -o -", safe, 0, certificate)
	expect("verify safe.tal -", certificate, 0, "verified")
	expect("--json verify safe.tal safe.cert", "", 0, "[]")

	expect("verify unsafe.tal safe.cert", "", 1, "error[E504]: the certificate was made for another program")
	expect("verify safe.tal safe.tal", "", 1, "error[E501]")
	expect("verify safe.tal -", certificate[:len(certificate)-1], 1, "error[E502]")
	expect("verify safe.tal -", certificate+"x", 1, "error[E503]")
	expect("verify safe.tal missing.cert", "", 2, "missing.cert")
	expect("verify - -", "", 2, "only one")

	expect("certify unsafe.tal -o safe.cert", "", 1, "error[E201]")
	expect("certify unsafe.tal -o unsafe.cert", "", 1, "error[E201]")
	expect("certify safe.tal -o ./safe.tal", "", 2, "overwrite the program")
	expect("certify safe.tal -o missing/safe.cert", "", 2, "error[E507]")
	expect("certify safe.tal -o .", "", 2, "error[E507]")
	expect("certify safe.tal", "", 2, "--output")
	if names, _ := filepath.Glob("*"); len(names) != 3 || contents("safe.cert") != certificate || contents("safe.tal") != safe {
		t.Errorf("a command that failed has changed the files: %v", names)
	}

	// A second name for the old file shows that it is replaced, and never written into.
	write("old.cert", "old")
	if os.Link("old.cert", "kept.cert") != nil || os.Symlink("old.cert", "link.cert") != nil {
		t.Skip("there are no links here")
	}
	expect("certify safe.tal -o link.cert", "", 0, "certified")
	if contents("old.cert") != certificate || contents("kept.cert") != "old" {
		t.Error("the file behind a link was not replaced whole")
	}
}
