package pool

import "testing"

func TestWhatIsInUseIsNeverOverwritten(t *testing.T) {
	var p Pool[int]
	var kept []*int
	for i := range 10_000 {
		kept = append(kept, p.Keep(i))
		mark := p.Mark()
		for _, n := range []int{i % 7, i % 5000} {
			room := p.Room(n)
			for range n + 1 { // the last must not reach into the pool
				room = append(room, -1)
			}
		}
		p.Release(mark)
	}
	for i, item := range kept {
		if *item != i {
			t.Fatalf("item %d has become %d", i, *item)
		}
	}
}
