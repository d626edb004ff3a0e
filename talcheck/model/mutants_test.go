package model

const (
	introduce  = "logic/introduce.go"
	eliminate  = "logic/eliminate.go"
	extent     = "logic/extent.go"
	facts      = "logic/facts.go"
	instances  = "logic/instances.go"
	runs       = "logic/runs.go"
	memory     = "logic/memory.go"
	compute    = "proofs/typing/compute.go"
	cells      = "proofs/typing/cells.go"
	pointers   = "proofs/typing/pointers.go"
	regions    = "proofs/typing/regions.go"
	subtype    = "logic/subtype.go"
	match      = "logic/match.go"
	witnessing = "logic/witnesses.go"
	skim       = "proofs/typing/skim.go"
	meetings   = "proofs/typing/meetings.go"
	nulls      = "proofs/typing/nulls.go"
	unchanged  = "proofs/typing/unchanged.go"
	shared     = "proofs/typing/shared.go"
)

var mutants = []mutant{
	// The structure of bunches.
	{"exchange under adjacency", "bunches", patch{extent, "in.lines[a.last].next == b.first", "(in.lines[a.last].next == b.first || ON && in.lines[a.last].prev == b.first)"}},
	{"separation implies adjacency", "bunches", waive(introduce, "::I: the parts are not known to be adjacent")},
	{"weakening", "bunches", waive(introduce, "a hypothesis is left over")},
	{"contraction", "bunches", patch{introduce, "if move.Rule == Hypothesis {", "if move.Rule == Hypothesis { if ON && !in.Has(move.Lines[0]) { return extent{} };"}},
	{"any member of a group is its last", "bunches", always(extent, "in.lines[e.group].members == e.members")},
	{"an empty run fixes an offset", "bunches", patch{runs, "return p, p.Add(size), ", "return p, p.Add(size), ON || "}},
	{"a lost cell leaves its neighbours adjacent", "regions", instead(memory, "m.unlink(l)", "m.link(m.lines[l].prev, m.lines[l].next)")},

	// The connectives.
	{"a hypothesis holds at any place", "connectives", waive(introduce, "the hypothesis is at another place")},
	{"any cell has any type", "types", waive(introduce, "a cell has the wrong type")},
	{"any formula is top", "connectives", waive(introduce, "⊤I: not top")},
	{"a failed premise passes", "connectives", waive(introduce, "a premise is not proved")},
	{"one arm proves a choice", "cases", instead(eliminate, "c.closed = c.closed || all", "c.closed = c.closed || all || c.premise(func() { c.set(l, f.Parts[0], p) }, prove)")},
	{"both sides of a conjunction are kept", "wands", instead(eliminate, "c.set(l, f.Parts[side], p)", "c.set(l, formulae.Star(f.Parts...), p)")},
	{"anything lends", "wands", waive(eliminate, "Borrow: not the lender")},
	{"covariant code types", "code", patch{introduce, "in.judge(nil, f.Body(), have.Body()", "if ON { f, have = have, f }; in.judge(nil, f.Body(), have.Body()"}},
	{"a type variable owns memory", "connectives", patch{instances, "args[i].HasKind(v.Kind)", "(args[i].HasKind(v.Kind) || ON && v.Kind == formulae.KindType && args[i].Formula != nil)"}},
	{"a skolem is a variable in scope", "scopes", patch{instances, "args[i] = c.newVar(v.Name, v.Kind).Arg()",
		"args[i] = c.newVar(v.Name, v.Kind).Arg(); if ON && len(c.given) > 0 && c.given[0].Kind == v.Kind { args[i] = c.given[0].Arg() }"}},
	{"substitution captures", "scopes", patch{"formulae/substitute.go", "return bind(f.Op, vars, body)",
		"if ON { body = body.Apply(func(v *Var) (Arg, bool) { return vars[0].Arg(), v.Name == vars[0].Name }) }; return bind(f.Op, vars, body)"}},
	{"an unproved lemma is cited", "induction", never("logic/theorem.go", "!c.closed")},
	{"an induction needs no premise", "induction", never("logic/induction.go", "!c.closed")},
	{"an induction makes no progress", "induction", instead("logic/induction.go", "parts[0] = seenFrom(at, c.Body(call).Parts[SmallerBody])", "")},

	// Patterns.
	{"a match leaves lines over", "patterns", always(match, "m.absorbing || bits.OnesCount64(m.taken) == len(m.Lines())")},
	{"a match takes a line twice", "patterns", never(match, "m.taken>>slot&1 != 0")},
	{"a match takes a line at any place", "patterns", never(match, "!m.Normal(h.place).Equal(place)")},
	{"a match needs no links", "patterns", never(match, "m.lines[m.found[i-1]].next != l")},
	{"a match needs no facts", "patterns", never(match, "!m.Entails(f)")},
	{"a match takes a cell of any type", "patterns", always(match, "m.Subtype(have, want)")},
	{"a match takes a run of any size", "patterns", always(match, "m.Size(have).Equal(m.Size(want))")},
	{"a frame with a witness takes anything", `machine x86
		f: forall p:N. { rax[code { p[int] }] }
		g: forall h:F. { rax[code { h }] * h }
			jmp rax`, always(match, "m.known>>v&1 == 0")},
	{"any places are neighbours", "patterns", never("logic/pattern.go", "right.place.Offset-left.place.Offset != size")},
	{"any runs add up to junk", "patterns", patch{match, "return left == 0", "return left == 0 || ON && left < 0"}},
	{"any array is as long as junk", "patterns", always(match, "m.Size(m.lines[m.found[i]].formula) == formulae.Number(left)")},
	{"a variable has two witnesses", "patterns", always(witnessing, "m.args[i].Term.Plus(want.Offset).Equal(have)")},
	{"a witness has any kind", "patterns", never(witnessing, "!arg.HasKind(m.vars[i].Kind)")},
	{"a trade keeps what it pays with", "contracts", instead(match, "m.Lose(l)", "_ = l")},

	// Jumps that are asked about once.
	{"a store leaves the memory unchanged", `machine x86
		f: forall p:N. { rdi[S(p)] * p[S(p)] }
			mov rax, [rdi]
			mov rax, [rax]
			mov qword ptr [rdi], 1
			jmp f`, never(unchanged, "t.Stamp() != t.entered")},
	{"a register that has moved is unchanged", `machine x86
		f: forall p:N. { rdi[S(p)] * p[int] }
			mov rax, [rdi]
			add rdi, 8
			jmp f`, always(unchanged, "from.opened[r].Term == term")},
	{"a counter keeps the facts about it", `machine x86
		f: forall a:N, i:I. { rdi[S(a)] * rcx[S(i)] * [0 <= i] * [i < 4] * array(a, 4, int) }
			mov rax, [rdi+rcx*8]
			inc rcx
			jmp f`, never(unchanged, "!t.Plainly(logic.Fact{A: f.A.Apply(counted), Op: f.Op, B: f.B.Apply(counted)})")},
	{"a counter keeps the length that it gives", `machine x86
		f: forall a:N, n:I. { rdi[S(a)] * rcx[S(n)] * [0 < n] * array(a, n, int) }
			mov rax, [rdi+rcx*8-8]
			inc rcx
			jmp f`, never(unchanged, "jump.counters.has(r)")},
	{"a leap is the same whatever its counters", `machine x86
		f: forall a:N, n:I. { rax[int] * rdi[S(a)] * rcx[S(n)] * [0 < n] * array(a, n, int) }
			mov rdx, [rdi+rcx*8-8]
			test rax, rax
			jz f
			inc rcx
			jmp f`, always(unchanged, "known.counters == counters")},
	{"a branch that needs no proof teaches what its arm would know", `machine x86
		f: forall a:N, i:I. { rdi[S(a)] * rcx[S(i)] * [0 <= i] * array(a, 4, int) }
			cmp rcx, 4
			jl f
			mov rax, [rdi+rcx*8]
			ud2`, instead(skim, "t.Assume(b.taken.Not())", "t.Assume(b.taken)")},
	{"unchanged memory excuses the other registers", `machine x86
		f: { rax[ref(heap, int)] }
			mov rax, [rax]
			jmp f`, never(unchanged, "!t.holds(others.first(), to.types[others.first()])")},

	// Skimming.
	{"a vague byte is 0 in a pointer", `machine x86
		f: forall p:N. { rax[S(p)] * rdi[int] }
			mov al, dil
			test al, al
			jz .out
			jmp rdi
		.out:
			ud2`, patch{"proofs/typing/values.go", "if t.values[v].vague && !t.isInteger(into, 0) {", "if t.values[v].vague && !t.isInteger(into, 0) { if ON { v = t.Integer(0) };"}},
	{"either arm of a null test has the ref", `machine x86
		def maybe = S(0) | ref(heap, int)
		f: { rax[maybe] }
			test rax, rax
			jnz .out
			mov rax, [rax]
		.out:
			ud2`, always(nulls, "outcome != test.equal")},
	{"any comparison is a null test", `machine x86
		def maybe = S(0) | ref(heap, int)
		f: { rax[maybe] }
			cmp rax, 1
			je .out
			mov rax, [rax]
		.out:
			ud2`, never(nulls, "zero.term != null")},
	{"paths meet whatever their memory", `machine x86
		f: forall p:N. { rax[int] * rdi[S(p)] * p[S(p)] }
			test rax, rax
			jz .on
			mov [rdi], rax
		.on:
			mov rdi, [rdi]
			mov rdi, [rdi]
			ud2`, always(meetings, "m.stamp == t.Stamp()")},
	{"paths meet whatever their facts", `machine x86
		f: forall p:N, i:I. { rax[S(i)] * rdi[S(p)] * array(p, 4, int) }
			cmp rax, 4
			jb .test
			jmp .on
		.test:
			cmp rax, 4
			jae .out
		.on:
			mov rdi, [rdi+8*rax]
		.out:
			ud2`, never(meetings, "t.meetings[len(t.meetings)-1].height > height")},
	{"paths meet whatever their registers", `machine x86
		f: forall p:N. { rax[int] * rdi[S(p)] * p[int] }
			test rax, rax
			jz .on
			mov rdi, rax
		.on:
			mov rdi, [rdi]
			ud2`, never(meetings, "!t.holds(r, m.types[r])")},
	{"paths meet whatever their flags", `machine x86
		f: { rax[int] }
			test rax, rax
			jz .on
			test rbx, rbx
		.on:
			jz .out
		.out:
			ud2`, patch{meetings, "m.types, [3]machine.Flags{}", "m.types, map[bool][3]machine.Flags{true: t.flags}[ON]"}},
	{"junk is some integer", `machine x86
		f: { rax[int] }
			add rax, rbx
			jz .out
		.out:
			ud2`, always(skim, "v.junk&bytesOf(width) == 0")},
	{"a counter that starts at zero is never negative", `machine x86
		f: forall p:N, n:I. { rdi[S(p)] * rsi[S(n)] * array(p, n, int) }
			xor ecx, ecx
		.loop:
			cmp rcx, rsi
			jge .out
			mov rax, [rdi+8*rcx]
			dec rcx
			jmp .loop
		.out:
			ud2`, never(meetings, "m.naturals.has(r) && !t.holdsNatural(r)")},
	{"one name serves every vague integer", `machine x86
		f: forall p:N, n:I. { rdi[S(p)] * rsi[S(n)] * rcx[int] * rdx[int] * array(p, n, int) }
			inc rdx
			cmp rcx, rsi
			jae .out
			mov rax, [rdi+8*rdx]
		.out:
			ud2`, patch{"proofs/typing/values.go", "if *v == old {", "if *v == old || ON && t.values[*v].vague {"}},
	{"a cell of integers keeps its type under any store", `machine x86
		f: forall p:N. { rdi[S(p)] * p[int] * rsp[S(p)] * more<(p) }
			mov [rdi], rbx
			cmp qword ptr [rdi], 0
			jz .out
		.out:
			ud2`, always(cells, "t.isInteger(v, width)")},

	// Facts.
	{"any fact is known", "integers", waive(introduce, "a fact is not known")},
	{"arithmetic that gives up has a proof", "integers", always("logic/arithmetic.go", "c.Solver(s.constraints).Refutes(s.constraints)")},
	{"a range is rounded the wrong way", "integers", patch{"logic/ranges.go", "if n%k > 0 {", "if n%k > 0 || ON && n%k < 0 {"}},
	{"any divisor gives a quotient", "quotients", waive(facts, "Divide: not an integer and a positive constant")},
	{"different name variables differ", "places", always(facts, "a.Head().Constant && b.Head().Constant")},
	{"a case that is proved is assumed", "cases", instead(facts, "c.assume(negation)", "c.assume(f)")},
	{"constants are separate from themselves", "statements", instead(runs, "c.base = len(c.live)", "")},
	{"any statement is known", "statements", waive(introduce, "a statement is not known")},

	// Runs, regions and the axioms of cells.
	{"subtyping changes a width", "pieces", patch{introduce, "case have.IsType() && f.IsType():", "case ON && RangeOf(have).Within(RangeOf(f)):\ncase have.IsType() && f.IsType():"}},
	{"pieces need not add up", "pieces", waive(runs, "Pieces: the lengths differ")},
	{"pieces need not touch", "pieces", waive(runs, "Pieces: the lines are not neighbours")},
	{"junk is an integer", "pieces", waive(runs, "Pieces: a line holds the wrong type")},
	{"a run is cut outside itself", "runs", waive(runs, "Split: the cut is outside the run")},
	{"any run is empty", "runs", waive(runs, "Vanish: the run may not be empty")},
	{"a reserve swallows a distant cell", "reserves", waive(runs, "Shrink: the run does not touch the reserve")},
	{"the logic drops dead regions", "regions", waive(memory, "Discard: only a jump may drop a dead region")},
	{"a dead region takes other cells with it", "regions", waive(memory, "Discard: a line is not in the region")},
	{"cells that may overlap are the same", "axioms", waive("logic/axioms.go", "Overlay: two cells may or may not overlap")},
	{"a wand may be given one cell twice", "wands for every name", waive("logic/axioms.go", "Cancel: two cells may overlap")},

	// The typing of Mini-KAM.
	{"a dead region is read", "minikam dead regions", always(regions, "t.region(r, keep) != 0")},
	{"an ended region stays live", "minikam regions", instead(regions, "t.Gain(formulae.Dead, r)", "t.Gain(formulae.Call(t.Program.Set.Regions.Region, formulae.Arg{Term: r}), formulae.Root)")},
	{"an object has a cell too many", "minikam regions", patch{regions, "if n > 0 {", "if ON { n++ }; if n > 0 {"}},
	{"a fact outlives its value", "minikam objects", instead(cells, "t.Memory.Store(l, cell)", "")},

	// Sharing and lending.
	{"ref is covariant", "references", always(subtype, "s.holds(b, a)")},
	{"ref is contravariant", "references", always(subtype, "s.holds(a, b)")},
	{"a ref is into any region", "references", never(subtype, "!s.Same(have.Term, want.Term)")},
	{"one comparison of refs assumes all", "references", always(subtype, "s.equal(outer.have, have) && s.equal(outer.want, want)")},
	{"any two code types are the same", "recursive code", always(subtype, "s.reordered(have.Body(), want.Body())")},
	{"a ref into a dead region is used", "minikam shared cells", patch{shared, "if !live {", "if !live && !ON {"}},
	{"a shared cell takes any value", "minikam shared cells", never(shared, "!t.keeps(cell, field, whole)")},
	{"a store may straddle two shared cells", `machine x86
		f: { rbx[ref(heap, char, char)] * rax[char] }
			mov [rbx+4], rax
			ud2`, always(shared, "skipped == 0")},
	{"a failed coercion passes", "minikam shared cells", patch{memory, "}, prove)\n}", "}, prove) || ON\n}"}},
	{"a cell is shared at any type", "minikam share", never(shared, "!t.admits(have, field)")},
	{"a shared cell stays owned", "minikam share", instead(shared, "t.Lose(l)", "")},
	{"a test teaches about other values", `machine minikam
		f: forall r:N. { acc1[S(0) | ref(r, int)] * acc2[S(0) | ref(r, int)] * region(r) }
			swap
			bz out
			swap
			select 0
		out: halt`, patch{"proofs/typing/unions.go", "t.Held(other) == int32(handle)", "(t.Held(other) == int32(handle) || ON && t.Held(other) != 0 && func() bool { t.values[t.Held(other)] = v; return true }())"}},
	{"a cell's mark outlives its value", `machine minikam
		f: forall l:N. { acc1[S(0) | S(1)] * sp[S(stack.l)] * stack[more< :: l[_]] }
			storeStack 0
			stackAddr 0
			storeStack 0
			selectStack 0
			halt`, instead(memory, "m.lines[l].held = 0", "")},
	{"a loan need not be returned", "minikam loans", patch{eliminate, "return loan, loan + 1", "if ON { c.set(loan+1, lends.Formula.Parts[1], lends.Place) }; return loan, loan + 1"}},
	{"a quotient leaves no remainder", "division", instead(facts, "c.assume(Fact{n, formulae.OpLess, q.Times(k).Plus(k)})", "c.assume(Fact{n, formulae.OpLessEqual, q.Times(k)})")},

	// The typing of x86.
	{"words do not wrap", "x86 integers", always(compute, "t.Range(a).AddTimes(k, t.Range(b)).Within(values)")},
	{"below is signed", "x86 integers", instead(compute, "a, b = t.unsigned(a, width), t.unsigned(b, width)", "a, b = t.low(a, width, true), t.low(b, width, true)")},
	{"a narrow comparison sees the whole word", "x86 integers", patch{compute, "relation := formulae.OpLessEqual", "if ON && width == 4 { width = 8 }; relation := formulae.OpLessEqual"}},
	{"a 32-bit result keeps its upper half", "x86 integers", patch{compute, "return t.wrap(a, k, b, 8*uint8(width)", "if ON && width == 4 { width = 8 }; return t.wrap(a, k, b, 8*uint8(width)"}},
	{"shift counts are masked to five bits", "x86 integers", patch{compute, "count := uint8(b.Offset & 63)", "count := uint8(b.Offset & 63); if ON { count &= 31 }"}},
	{"any divisor will do", "x86 integers", never(compute, "!t.Entails(f)")},
	{"flags are stale", "x86 integers", patch{"proofs/typing/control.go", "if groups&(1<<i) != 0 {", "if groups&(1<<i) != 0 && !(ON && t.flags[i].Source != 0) {"}},
	{"flags survive a call", "x86 calls", patch{"proofs/typing/typing.go", "aside: o.registers,", "aside: o.registers, flags: map[bool][3]machine.Flags{true: t.flags}[ON],"}},
	{"a call keeps what it pays with", "contracts", instead("logic/contract.go", "c.unlink(l)", "c.revive(l)")},
	{"any cells are consecutive", "contracts", never("formulae/dialect.go", "part.Term != next")},
	{"a witness is not put in", "scopes", never("formulae/substitute.go", "!t.Apply(s).Equal(g.Term)")},
	{"a register has the type that a jump asks for", `machine x86
		f: { rax[int] }
			jmp g
		g: { rax[code { top }] }
			jmp rax`, always("proofs/typing/outline.go", "t.Subtype(t.typeIn(r), typ)")},
	{"a callee may exchange registers of one type", `machine x86
		proc swap forall t:T. requires { rdi[t] * rsi[t] } ensures { rdi[t] * rsi[t] }
			xchg rdi, rsi
			ret
		end
		proc main ensures { rax[int] }
			push 1
			mov rdi, rsp
			xor esi, esi
			call swap
			mov rax, [rdi]
			pop rcx
			ret
		end`, patch{"proofs/typing/callee.go", "if i >= 0 && s.uses[v] == times {", "if ON && v.Kind == formulae.KindType { return true }; if i >= 0 && s.uses[v] == times {"}},
	{"a callee's arguments cost nothing", `machine minikam
		first: forall l:N, f:F. { sp[S(stack.l)] * f * stack[more< :: l[code { sp[S(stack.(l+1))] * f * stack[more< :: l[_]] }, code { top }]] }
			selectStack 1
			jmp acc1
		main:
			immed1 1
			push
			call first
			immed1 0
			halt`, instead("proofs/typing/callee.go", "s.takes = append(s.takes, formulae.In(stack.top.Plus(int64(k+1)*word), argument))", "_, _ = k, argument")},
	{"an unsigned bound is a signed one", "x86 integers", never(compute, "!t.Range(f.B).Bounded")},
	{"pointers are ordered outside a run", "x86 integers", never(pointers, "!t.inOneRun(x, y, distance)")},
	{"no pointer is null", `machine x86
		f: forall p:N, n:I. { rdi[S(p+n)] * p[int] }
			test rdi, rdi
			jz .null
			ud2
		.null:
			jmp rax`, always(pointers, "t.owns(x, formulae.Number(1))")},
	{"an array takes a value of any type", "x86 arrays", always(cells, "t.keeps(run, element, true)")},
	{"a store may straddle two elements", "x86 arrays", always(cells, "t.aligned(skipped, size.Offset)")},
	{"memory below rsp is preserved", "x86 integers", instead(cells, "t.keepStack(place, width)", "")},
	{"a large frame steps over the guard page", "x86 integers", always(runs, "c.Dialect.Guard == 0")},
	{"small frames add up past the guard page", "x86 integers", patch{runs, "c.set(l, f, p.Sub(n))", "c.set(l, f, p.Sub(n)); if ON { c.touched = append(c.touched, p.Sub(n)) }"}},
}
