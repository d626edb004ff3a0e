// Wazero prints the seconds that wazero takes to decode and validate a module. That
// has no function of its own, so the module's last function must be invalid, which
// stops CompileModule before it compiles. This is a Go module by itself, so that the
// product does not depend on wazero.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
)

func main() {
	module, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	start := time.Now()
	_, err = runtime.CompileModule(ctx, module)
	seconds := time.Since(start).Seconds()
	if err == nil || !strings.Contains(err.Error(), "not enough results") {
		log.Fatal("the last function should lack its result, but wazero says: ", err)
	}
	fmt.Println(seconds)
}
