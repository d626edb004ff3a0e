package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic/linear"
)

// A Start is what a precondition says, once it has been taken apart. Many blocks
// have one precondition, and to copy its start is quicker than to derive it.
type Start struct {
	bunch
	theta
	closed bool
	cost   int
}

// Enter starts afresh from a precondition. Nothing is known of any variable
// yet, so those that it binds need no renaming, and hints can mention them.
func (m Memory) Enter(precondition *formulae.Formula, free []*formulae.Var) Line {
	m.forget()
	m.given = free
	if precondition.Op == formulae.OpExists {
		m.given, precondition = append(slices.Clip(precondition.Vars), free...), precondition.Body()
	}
	return m.add(precondition, formulae.Root, 0)
}

func (m Memory) forget() {
	m.Commit()
	clear(m.unfoldings)
	m.Undo(Mark{state: state{program: true}, bunch: bunchMark{lines: 1}})
	m.filed, m.tables, m.ofGiven, m.product, m.stamps = factIndex{}, tableIndex{}, m.ofGiven[:0], product{}, 0
}

// Record returns the start that enter derives, or nil if it is large, or took more than plain rules.
func (m Memory) Record(enter func()) *Start {
	const mostLines = 128
	fuel, arena, solver, plain := m.Fuel, m.arena, m.Solver, true
	defer func() { m.arena, m.Solver = arena, solver }()
	m.arena = formulae.Arena{} // one that is never recycled
	m.Solver = func(constraints []linear.Constraint) *linear.Refutation {
		plain = false
		return solver(constraints)
	}
	enter()
	if clear(m.unfoldings); !plain || len(m.lines) > mostLines || len(m.facts) > mostLines || len(m.solved) > 0 {
		return nil
	}
	s := &Start{closed: m.closed, cost: fuel - m.Fuel}
	s.bunch.copy(&m.bunch)
	s.theta.copy(&m.theta)
	return s
}

// Restart does just what the entry did that a start was recorded from.
func (m Memory) Restart(s *Start) {
	m.forget()
	m.Spend(s.cost)
	m.bunch.copy(&s.bunch)
	m.theta.copy(&s.theta)
	m.closed = s.closed
}

func overwrite[T any](list *[]T, items []T) {
	if *list = (*list)[:0]; len(items) > 0 {
		*list = append(*list, items...)
	}
}

func (b *bunch) copy(from *bunch) {
	overwrite(&b.lines, from.lines)
	overwrite(&b.live, from.live)
	overwrite(&b.slots, from.slots)
}

func (t *theta) copy(from *theta) {
	t.given = from.given
	overwrite(&t.ofGiven, from.ofGiven)
	overwrite(&t.fresh, from.fresh)
	overwrite(&t.facts, from.facts)
	overwrite(&t.ofPlaces, from.ofPlaces)
	overwrite(&t.stated, from.stated)
	overwrite(&t.inequalities, from.inequalities)
	overwrite(&t.touched, from.touched)
}
