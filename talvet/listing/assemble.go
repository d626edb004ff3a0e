package listing

import (
	"bytes"
	"context"
	"fmt"
	"go/constant"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Assemble reads the assembly files of the package at an import path, which is main for a command.
// They have a go_asm.h unless declarations is nil.
func (t Toolchain) Assemble(ctx context.Context, path string, declarations *types.Package, files []string) (*Object, error) {
	work, err := os.MkdirTemp("", "talvet")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if declarations != nil {
		if err := os.WriteFile(filepath.Join(work, "go_asm.h"), header(declarations, types.SizesFor("gc", t.GOARCH)), 0o666); err != nil {
			return nil, err
		}
	}
	object := newObject()
	for _, file := range files {
		file, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		args := []string{"-S", "-p", path, "-o", filepath.Join(work, "o"), "-I", work, "-I", filepath.Join(t.GOROOT, "pkg", "include"),
			"-D", "GOOS_" + t.GOOS, "-D", "GOARCH_" + t.GOARCH}
		if t.GOARCH == "amd64" {
			args = append(args, "-v") // for the trace
		}
		args = append(append(args, t.macros...), "-D", "GOAMD64_"+t.GOAMD64, file) // in the go command's order
		cmd := exec.CommandContext(ctx, filepath.Join(t.GOTOOLDIR, "asm"), args...)
		var text, complaints bytes.Buffer
		cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(file), &text, &complaints
		cmd.Env = append(cmd.Environ(), "GOOS="+t.GOOS, "GOARCH="+t.GOARCH, "GOROOT=") // or it would shorten paths
		if err := cmd.Run(); err != nil {
			for line := range strings.Lines(text.String()) { // some errors are in the listing
				if line[0] != '\t' && !symbolLine.MatchString(line) && !newTrace().read(file, strings.TrimSpace(line)) {
					complaints.WriteString(line)
				}
			}
			return nil, fmt.Errorf("%s does not assemble: %w\n%s", file, err, bytes.TrimSpace(complaints.Bytes()))
		}
		if err := object.read(file, text.String()); err != nil {
			return nil, err
		}
	}
	return object, nil
}

// header returns go_asm.h, which the compiler writes only during a build.
func header(pkg *types.Package, sizes types.Sizes) []byte {
	var text bytes.Buffer
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			if kind := object.Val().Kind(); kind != constant.Float && kind != constant.Complex {
				fmt.Fprintf(&text, "#define const_%s %s\n", name, object.Val().ExactString())
			}
		case *types.TypeName:
			structure, ok := object.Type().Underlying().(*types.Struct)
			if generic, is := object.Type().(interface{ TypeParams() *types.TypeParamList }); !ok || is && generic.TypeParams().Len() > 0 {
				continue
			}
			fmt.Fprintf(&text, "#define %s__size %d\n", name, sizes.Sizeof(structure))
			fields := slices.Collect(structure.Fields())
			for i, offset := range sizes.Offsetsof(fields) {
				if fields[i].Name() != "_" {
					fmt.Fprintf(&text, "#define %s_%s %d\n", name, fields[i].Name(), offset)
				}
			}
		}
	}
	return text.Bytes()
}
