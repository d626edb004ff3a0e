package bench

// statements emits n short runs of instructions. Each picks its sources before
// its destination, which may hold junk until it is written.
func (p *proc) statements(n int) {
	for range n {
		switch roll := p.random.IntN(100); {
		case roll < 30 && p.record != 0:
			p.useField()
		case 30 <= roll && roll < 50 && len(p.spills) > 0:
			p.useSpillSlot()
		case 50 <= roll && roll < 58 && !p.conditional:
			p.branch()
		case 58 <= roll && roll < 68:
			p.choose()
		default:
			p.compute()
		}
	}
}

func (p *proc) width() int { return pick(p.generator, 4, 8) }

func (p *proc) operator() string {
	return pick(p.generator, "add", "add", "add", "sub", "sub", "and", "or", "xor")
}

func (p *proc) compute() {
	width, a, b := p.width(), p.source(), p.source()
	switch p.random.IntN(10) {
	case 0:
		p.emit("mov %s, %d", p.destination()[4], p.constant())
	case 1:
		p.emit("xor %s, %[1]s", p.destination()[4])
	case 2:
		p.emit("lea %s, [%s+%s*%d+%d]", p.destination()[width], a[8], b[8], pick(p.generator, 2, 4, 8), p.constant())
	case 3:
		p.emit("imul %s, %s, %d", p.destination()[width], a[width], p.constant())
	case 4:
		p.emit("%s %s, %d", pick(p.generator, "shl", "shr", "sar"), a[width], 1+p.random.IntN(16))
	case 5:
		p.emit("%s %s", pick(p.generator, "inc", "dec", "neg", "not"), a[width])
	case 6, 7:
		result := p.destination()
		p.emit("mov %s, %s", result[width], a[width])
		p.emit("%s %s, %s", pick(p.generator, p.operator(), p.operator(), "imul"), result[width], b[width])
	default:
		p.emit("%s %s, %s", p.operator(), a[width], p.value(width))
	}
}

func (p *proc) useField() {
	record := records[p.record]
	i := p.random.IntN(len(record))
	p.access(memory(record[i].width, p.pointer[8], offsetOf(record, i)), record[i])
}

func (p *proc) useSpillSlot() {
	switch i := p.random.IntN(len(p.spills)); {
	case p.spills[i] != 0:
		p.access(p.spillSlot(i), field{width: p.spills[i]})
	case p.conditional:
		p.compute()
	default:
		p.spills[i] = pick(p.generator, 4, 8, 8)
		p.emit("mov %s, %s", p.spillSlot(i), p.source()[p.spills[i]])
	}
}

// access reads or writes a cell that holds an integer.
func (p *proc) access(cell string, f field) {
	switch roll := p.random.IntN(8); {
	case roll < 2:
		p.emit("mov %s, %s", cell, p.value(f.width))
	case roll == 2:
		p.emit("%s %s, %s", p.operator(), cell, p.value(f.width))
	case f.width < 4 && f.signed:
		p.emit("movsx %s, %s", p.destination()[p.width()], cell)
	case f.width < 4:
		p.emit("movzx %s, %s", p.destination()[4], cell)
	case roll == 3:
		p.emit("%s %s, %s", p.operator(), p.source()[f.width], cell)
	case f.width == 4 && f.signed:
		p.emit("movsxd %s, %s", p.destination()[8], cell)
	default:
		p.emit("mov %s, %s", p.destination()[f.width], cell)
	}
}

// compare sets the flags and returns a condition.
func (p *proc) compare() string {
	width := p.width()
	if p.random.IntN(4) == 0 {
		p.emit("test %s, %[1]s", p.source()[width])
		return pick(p.generator, "e", "ne", "s", "le")
	}
	a, b := p.source()[width], p.value(width)
	if a == b {
		b = "0"
	}
	p.emit("cmp %s, %s", a, b)
	return pick(p.generator, "e", "ne", "l", "le", "g", "ge", "b", "be", "a", "ae")
}

// choose uses a condition without branching.
func (p *proc) choose() {
	condition := p.compare()
	if width := p.width(); p.random.IntN(2) == 0 {
		p.emit("cmov%s %s, %s", condition, p.source()[width], p.source()[width])
		return
	}
	result := p.destination()
	p.emit("set%s %s", condition, result[1])
	p.emit("movzx %s, %s", result[4], result[1])
}

// branch emits an if, perhaps with an else.
func (p *proc) branch() {
	condition, skip := p.compare(), p.newLabel()
	p.emit("j%s %s", condition, skip)
	p.conditional = true
	p.statements(1 + p.random.IntN(3))
	if p.random.IntN(3) == 0 {
		otherwise := skip
		skip = p.newLabel()
		p.emit("jmp %s", skip)
		p.line(otherwise + ":")
		p.statements(1 + p.random.IntN(2))
	}
	p.conditional = false
	p.line(skip + ":")
}
