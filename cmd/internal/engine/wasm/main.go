//go:build js && wasm

// Wasm gives the page's worker one function, answer, from JSON to JSON.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"github.com/talcheck/tal/cmd/internal/engine"
)

func main() {
	debug.SetGCPercent(800) // the heap is small, and a collection stops the only thread
	debug.SetMemoryLimit(1 << 30)
	var e engine.Engine
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return e.AnswerJSON(context.Background(), args[0].String())
	}))
	select {}
}
