package reader

import (
	"strings"
	"sync/atomic"

	"github.com/talcheck/tal/semantics/machine"
)

// A chunk is a stretch of whole blocks, which is scanned by itself.
type chunk struct {
	scanned
	start int
	ready atomic.Bool // for the linker
}

// scanned is what has been found in a stretch of the text.
type scanned struct {
	text string // the file up to the stretch's end

	code   []machine.Instruction
	items  []item
	faults faults

	symbols []symbol
	exports []span
}

const chunkSize = 256 << 10

// split cuts the text where blocks start. The cuts depend on the text alone.
func split(text string, start int) (chunks []*chunk) {
	for start < len(text) {
		end := min(start+chunkSize, len(text))
		for end < len(text) {
			_, rest, _ := strings.Cut(text[end:], "\n")
			if end = len(text) - len(rest); startsBlock(text, skipBlanks(text, end)) {
				break
			}
		}
		chunks, start = append(chunks, &chunk{scanned: scanned{text: text[:end]}, start: start}), end
	}
	return chunks
}

// offer takes a scanned chunk. If no other goroutine is linking, it links all that it can.
func (l *linker) offer(c *chunk) {
	c.ready.Store(true)
	if l.busy.TryLock() {
		defer l.busy.Unlock()
		l.catchUp()
	}
}

func (l *linker) catchUp() {
	for ; l.linked < len(l.chunks); l.linked++ {
		c := l.chunks[l.linked]
		if !c.ready.Load() {
			return
		}
		if l.linked == 0 {
			l.expectMoreLike(c)
		}
		l.linkChunk(c)
		c.items = nil
	}
}

// expectMoreLike makes room for the blocks and the label operands of a file whose chunks are like c.
func (l *linker) expectMoreLike(c *chunk) {
	var blocks, globals, uses int
	for _, it := range c.items {
		switch global := !isLocal(it.name.in(l.text)); {
		case it.kind == labelItem || it.kind == procItem:
			if blocks++; global {
				globals++
			}
		case it.kind == operandItem && global:
			uses++
		}
	}
	inAll := func(n int) int { return min(n*len(l.chunks)*9/8, 1<<20) }
	l.program.Blocks, l.types = make([]machine.Block, 0, inAll(blocks)), make([]occurrence, 0, inAll(blocks))
	l.global.blocks, l.global.uses = make(map[string]int32, inAll(globals)), make([]use, 0, inAll(uses))
}
