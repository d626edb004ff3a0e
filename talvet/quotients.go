package talvet

import (
	"math"
	"math/bits"
	"slices"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// keepQuotients copies the result of a shift to a register that the function never uses,
// up to a later mask of the bits that it dropped. An annotation can speak only of what some
// cell holds, and the tail after a loop that counts n>>2 down needs to know how n&3 relates.
func (t *translation) keepQuotients() {
	used := t.kept()
	for _, block := range t.Blocks {
		for i := range block.Code {
			u := t.usage(&block.Code[i])
			used |= u.read | u.written
		}
	}
	type shift struct {
		block, index int
		register     machine.Register
	}
	shifts := map[int64]shift{} // the latest of each, by the mask
	type insertion struct {
		block, index int
		to, from     machine.Register
	}
	var insertions []insertion
	for b, block := range t.Blocks {
		for i, in := range block.Code {
			source := t.sites[in.Pos].Instruction
			if len(source.Operands) != 2 || source.Operands[0].Kind != listing.Constant || source.Operands[1].Kind != listing.Register {
				continue
			}
			switch n, stem := source.Operands[0].Value, source.Mnemonic[:len(source.Mnemonic)-1]; {
			case (stem == "SHR" || stem == "SAR") && 0 < n && n <= 8:
				shifts[1<<n-1] = shift{b, i, in.Operands[0].Register}
			case (stem == "AND" || stem == "TEST") && used != math.MaxUint16:
				if s, ok := shifts[n]; ok && s.block < b {
					spare := machine.Register(bits.TrailingZeros16(^used))
					insertions, used = append(insertions, insertion{s.block, s.index + 1, spare, s.register}, insertion{b, i, spare, spare}), used|1<<spare
					delete(shifts, n)
				}
			}
		}
	}
	slices.SortFunc(insertions, func(a, b insertion) int { return b.index - a.index })
	for _, at := range insertions {
		move, block := t.intel("mov "+x86.RegisterName(at.to, word)+", "+x86.RegisterName(at.from, word)), &t.Blocks[at.block]
		move.Pos = block.Code[max(at.index-1, 0)].Pos
		block.Code = slices.Insert(slices.Clone(block.Code), at.index, move)
	}
}
