package logic

// A Stamp stands for Δ and the facts of Θ. Where two are equal, so are those.
type Stamp struct{ version, facts int32 }

// Stamp returns that of the present point. It is shared with the points that are
// reached from here, until a rule changes something.
func (m Memory) Stamp() Stamp {
	facts := count(m.solved) + count(m.facts) + count(m.stated) + count(m.touched)
	if m.stamp.version == 0 || m.stamp.facts != facts {
		m.versions++
		m.stamp = Stamp{m.versions, facts}
	}
	return m.stamp
}

// Fork is [Context.Suppose] for a choice of the machine's that teaches nothing.
// It reports whether prove closes the judgment, which then is to be proved again.
func (m Memory) Fork(prove func()) bool {
	m.Stamp() // for both to share
	return m.premise(func() {}, prove)
}
