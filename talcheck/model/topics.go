package model

import (
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

const definitions = `
	def pair(l:N) = l[bool] :: (l+W)[bool];
	def small() = S(0) | S(1);
	def chain(r:N, e:T) = S(0) | ref(r, e, chain(r, e));
	def loop(u:N, v:N, e:T) = code { u[loop(u, v, e)] * v[e] };
	def seg(from:P, to:P) = [from == to] | exists rest:P. from[S(rest)] * seg(rest, to);
	def inside(r:N, n:P) = [n == 0] | exists c:N, m:P. [n == r.c] * r.c[S(m)] * inside(r, m)`

type (
	someRules = []derivation.Rule
	someMoves = []logic.Rule
)

// topics are the judgments on which the rules are tried. Each has instances in
// which a side condition is false, so that a check that is missing shows.
var topics = []topic{{
	name: "bunches", length: 1, triples: 120,
	rules:  someRules{derivation.Conclude, derivation.Introduce, derivation.Neighbours, derivation.Separate},
	moves:  someMoves{logic.Hypothesis, logic.Absorb},
	leaves: `x[S(1)]; (x+W)[S(2)]; (x+2*W)[S(3)]; y[S(4)]; x.y[S(5)]; f; top; junk(y, i)`,
	lefts: `x[S(1)] :: f :: y[S(4)]; (x[S(1)] * y[S(4)]) :: a[S(6)]; a[S(6)] :: (x[S(1)] * y[S(4)]); x[S(1)] :: y[f] :: a[S(6)];
		x[S(1)] :: junk(y, i) :: a[S(6)]; x[S(1)] :: y[S(4)] :: a[S(6)]; (x[S(1)] * f) :: y[S(4)]; x.y[S(5)] :: a.b[S(6)]`,
	goals: `x[S(1)] :: a[S(6)] :: top; (x[S(1)] :: a[S(6)]) * top; (y[S(4)] :: a[S(6)]) * top; (x[S(1)] :: y[S(4)]) * top; [x != y] * top`,
	cuts:  `x[S(1)] * y[S(4)]; x[S(1)] :: f; x[S(1)] * a[S(6)]; top; emp`,
}, {
	name: "reserves", length: 2, triples: 40,
	rules:  someRules{derivation.Grow, derivation.Shrink, derivation.Neighbours, derivation.Separate, derivation.Vanish},
	leaves: `more<; more>; more<(x); more>(x+W); x[S(1)]; junk(x, i); y[S(4)]`,
	lefts: `more< :: x[S(1)] :: f; a[more< :: x[S(1)] :: f]; more< :: x.y[S(5)]; more<(x) * (junk(x, i) :: y[S(4)]); more<(x) * (x[S(1)] :: f);
		(x[S(1)] :: junk(a, i) :: y[S(4)]) * [i <= 0]; (x.a[S(1)] :: junk(a, i) :: y.b[S(4)]) * [i <= 0]`,
}, {
	// Rules that put a line where others stood must keep only the links that hold.
	name: "links", length: 2, triples: 10,
	rules:  someRules{derivation.Introduce, derivation.Apply, derivation.Split, derivation.Vanish, derivation.Project, derivation.Unfold},
	moves:  someMoves{logic.Hypothesis, logic.Absorb},
	leaves: `x[S(1)]; y[S(4)] * a[S(6)]; f; junk(y, i); (emp & f)`,
	lefts: `(x[S(1)] :: f :: y[S(4)]) * a[S(6)]; x[S(1)] :: (f * (f -o f)) :: y[S(4)]; (x[S(1)] :: y[S(4)]) * ((x+2*W)[S(3)] :: a[S(6)]);
		(junk(y, i) :: x[S(1)]) * (y+W*i)[S(4)]; a[S(6)] :: (x[S(1)] :: f) * (x+W)[S(2)]`,
	cuts: `top; x[S(1)] :: (x+W)[S(2)]`,
}, {
	name: "edges", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis, logic.Pieces},
	lefts: `more<; more>; more<(a); more>(a); b[more<]; more< :: a[_]; a[_] :: more>; more<(a) * a[_]; more<(a) * (a+W)[_]; more<(b.a); a[_]`,
}, {
	name: "runs", length: 2,
	rules: someRules{derivation.Split, derivation.Vanish, derivation.Measure, derivation.Name, derivation.Separate},
	lefts: `junk(x, i); junk(p, i); array(x, i, bool); array(p, 2, int); array(x, i, bool) * y[S(4)]; array(x, 0, t); x[int] * y[char];
		junk(x, i) :: y[S(4)]; junk(x, i) * junk(y, j); x[S(i)]; x[S(p)]; p[bool]; x[t]; x[_]; junk(x, 2) * y[live]; array(x, i, bool) * [i <= 0];
		bytes: x[u8] * y[i32]; bytes: x[i8(i)]; bytes: array(x, i, u16)`,
}, {
	name: "pieces", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis, logic.Pieces},
	lefts: `x[_]; x[int]; x[char]; x[t]; x[S(a)]; junk(x, W); junk(x, 2*W); x[bool, char]; x[int, _]; x[int] * (x+2*W)[int]; x[int] * y[int];
		array(x, 2, int); array(x, 2, char); array(x, 2, bool); array(x, 2, t); array(x, i, int); array(x, i, bool) * (x+W*i)[bool];
		array(x, i+1, char); junk(x, W*i); junk(x, i); array(x, 0, int); emp;
		bytes: x[u8]; bytes: x[i8]; bytes: x[u8(200)]; bytes: x[u32]; bytes: x[u32, i32]; bytes: array(x, 8, u8); bytes: junk(x, 1)`,
}, {
	name: "types", length: 1,
	rules: someRules{derivation.Conclude, derivation.Cases, derivation.Unfold, derivation.Name},
	moves: someMoves{logic.Hypothesis, logic.Choose, logic.Fold, logic.Witness},
	lefts: `a[_]; a[int]; a[char]; a[bool]; a[S(0)]; a[S(2)]; a[S(-1)]; a[S(256)]; a[S(i)]; a[S(i)] * [0 <= i]; a[S(i)] * [0 <= i < 2];
		a[S(p)]; a[S(b)]; a[live]; a[dead]; a[t]; a[small()]; a[char | live]; a[int & t]; a[char & bool]; a[exists n:I. S(n)]; b[int]`,
}, {
	name: "connectives", length: 1,
	lefts: `emp; top; a[bool]; a[bool] * b[bool]; a[bool] | b[bool]; a[bool] | false; a[bool] & a[S(1)]; (a[bool] * top) & (b[bool] * top);
		a[b[bool]]; a[p[bool]]; p[bool]; pair(a); a[bool] :: (a+W)[bool]; f; a[f]; f * a[bool]; x[bool];
		exists z:N. z[bool]; exists z:N. a[S(z)] * z[bool]; a[S(b)] * b[bool]; exists u:T. a[u]; exists g:F. a[g]`,
	goals: `forall z:N. z[bool]; forall z:N. z[S(1)] -o z[bool] * a[bool]; b[bool] -o a[bool] * b[bool]; b[bool] -o a[bool]; b[bool] -o b[bool];
		a[bool] & b[bool]; a[bool] & top; exists u:T. u; exists u:T. a[u] * top; exists n:I. a[S(n)]; [a[bool] in a[bool] * b[bool]]; [a[bool] in b[bool]]`,
	cuts: `a[bool]; b[bool]; a[bool] | emp`,
}, {
	name: "scopes", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis, logic.Witness, logic.Premises},
	lefts: `x[bool] * (exists z:N. a[S(z)]); x[bool] * a[S(b)]; x[bool] * a[S(x)]; x[bool] * a[ref(b, int)]`,
	goals: `forall z:N. z[bool] * top; exists z:N. z[bool] * (exists x:N. a[S(x)] * [x == z]); exists z:N. z[bool] * a[ref(z, int)]`,
}, {
	name: "patterns", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis},
	lefts: `a[S(x)] * x[bool]; a[S(x)] * y[bool]; a[S(x)] * b[S(y)]; a[S(x)] * b[S(x+1)]; a[S(i)]; a[S(i)] * [0 <= i]; a[S(p)] * p[live];
		a[S(x.y)] * x.y[live]; a[bool] * b[live]; a[live] * b[live]; a[ref(x, int)] * b[ref(y, int)]; x[bool] :: f; x[bool] * f; (x[bool] :: y[live]) * f; f * a[f]; f * a[live];
		more< :: x[bool]; more<(x) * (x+W)[bool]; more<(x+W); a[more<(x)] * x[bool]; array(x, i, bool) * a[S(j)]; junk(x, W) * (x+2*W)[live]; pair(a);
		x[live, bool]; junk(x, 3*W); array(x, 3, bool); x[live] * array(x+W, i, bool)`,
	goals: `exists z:N. a[S(z)] * z[bool]; exists z:N. a[S(z)] * b[S(z)]; exists z:N. a[S(z)] * b[S(z+1)]; exists z:N. a[S(z)] * top;
		exists n:I. a[S(n)] * [0 <= n]; exists n:I. a[S(n-1)] * [1 < n]; exists n:I. a[S(n)] * top; exists z:N, w:N. a[S(z.w)] * w.z[live];
		exists z:N, w:N. a[S(z.w)] * z.w[live]; exists u:T. a[u] * b[u]; exists z:N. a[ref(z, int)] * b[ref(z, int)]; exists g:F. g * a[g];
		exists g:F. g * g * a[live]; exists g:F. x[bool] :: g; (x[bool] :: f) * top; exists g:F. g :: x[bool]; more< :: x[_]; a[live] * a[live] * top;
		exists n:I. a[S(n)] * array(x, n, bool); junk(x, W) :: (x+2*W)[live]; junk(x, 2*W) * top; a[bool] :: b[live]; a[bool];
		x[_, _]; x[_, _, _]; x[_] :: (x+2*W)[_]; (exists z:N. a[S(z)]) * (exists z:N. b[S(z)]); exists w:N. a[S(w)] * (exists z:N. b[S(z)] * [z == w])`,
}, {
	name: "contracts", length: 1,
	rules: someRules{derivation.Pay}, moves: someMoves{logic.Hypothesis, logic.Witness},
	lefts: `x[bool] * y[live]; x[live] :: y[bool] :: a[live]; x[bool, bool]; x[bool] * y[bool]; (x[bool] * y[live]) :: a[live];
		a[S(x)] * x[bool] * y[live]; a[S(x)] * (y[live] :: x[bool] :: b[live]); a[S(y)] * y[live]`,
	goals: `exists z:N. z[bool]; exists z:N. z[live]; exists z:N. z[bool, bool]; exists z:N. z[bool] :: y[bool]; exists z:N. z[bool] * x[bool];
		exists z:N. a[S(z)] * z[bool]`,
}, {
	name: "wands", length: 2,
	rules: someRules{derivation.Apply, derivation.Specialize, derivation.Borrow, derivation.Project, derivation.Unfold},
	moves: someMoves{logic.Hypothesis, logic.Absorb},
	lefts: `a[live] * (a[live] -o a[live] * b[live]); a[live] -o a[live] * b[live]; b[live] * (a[live] -o a[live]);
		a[live] * (b[live] -o a[live] * b[live]) * top; (a[live] :: (a+W)[live]) * (a[live] -o a[live] * b[live]);
		(forall z:N. [z == a] * top | [z != a] * top) & b[live]; forall u:T. a[live]; forall n:I. a[live] | [n < 0] * b[live];
		f * [a[live] in f]; a[live] * [b[live] in b[live]]; (a[live] | b[live]) * [a[live] in a[live]];
		(a[live] * top) & (x[live] * top); seg(p, q); pair(x)`,
}, {
	name: "statements", length: 3, glances: true,
	rules: someRules{derivation.Consult, derivation.Conclude, derivation.Separate, derivation.Name, derivation.Split, derivation.Project},
	moves: someMoves{logic.Recall, logic.Hypothesis},
	lefts: `[readable(table, 2, int)]; [readable(table, 1, bool)]; [readable(table+W, 1, int)] * a[bool]; [a[live] in a[live] * b[live]];
		a[bool] & a[char]`,
	goals: `[readable(table, 3, int)]; [readable(table, 2, bool)]; [readable(table+1, 1, int)]; [readable(table+W, 1, bool)]; [readable(table-W, 1, int)];
		[readable(a, 1, int)]; [readable(table, -1, int)]; [a[live] in b[live]]`,
}, {
	name: "integers", length: 1, triples: 60,
	rules:  someRules{derivation.Conclude, derivation.Absurd},
	leaves: `[0 <= i]; [i < j]; [j <= i]; [j < 3]; [i != 0]; [2*i <= j+1]; [i+j == 2]; [-3 <= 2*j]`,
	goals: `[0 < i]; [i < 2]; [i <= 0]; [i < 1]; [i == 0]; [i == j]; [i != j]; [0 < j]; [1 < j]; [-1 <= j]; [0 <= j]; [i+1 < j]; [i <= j];
		[j < 2]; [i != 1]; [2*i < j]; [j != 0]`,
}, {
	name: "quotients", length: 2,
	rules: someRules{derivation.Divide, derivation.Absurd},
	lefts: `a[S(i)]; [-3 <= i < 0]`,
}, {
	name: "places", length: 1, triples: 30,
	rules:  someRules{derivation.Conclude, derivation.Absurd},
	leaves: `[x == y+1]; [x != y]; [p == x.y]; [p != 0]; [p == q]; [a.x == a.y]; [x+i == y]; [aligned(x, 4)]; [aligned(x+i, 2)]`,
	goals: `[x == y]; [x+1 != y]; [y+1 != x]; [x+1 != y+1]; [x != a]; [p != x]; [p != 1]; [p != a.b]; [q != 0]; [a.x != b.y]; [x.a != y.a]; [i == 0];
		[aligned(x, 2)]; [aligned(x, 8)]; [aligned(x+2, 4)]; [aligned(x+4, 4)]; [aligned(y, 2)]`,
}, {
	name: "cases", length: 1,
	rules: someRules{derivation.Suppose, derivation.Cases},
	lefts: `a[S(i)]; a[S(i)] * [0 <= i <= 1]; a[S(p)]; x[live] * y[dead]; a[S(0)] | a[S(1)]; a[S(0)] | b[S(0)]; (x[live] | emp) :: y[live]`,
	goals: `a[S(0)]; a[bool]; a[int]; a[S(i)] * [i < 1]; a[S(i)] * [i <= 1]; x[live] :: y[live]; y[live]`,
	cuts:  `[i == 0]; [i < 1]; [i <= 0]; [i != 0]; [p == 0]; [x == y]`,
}, {
	name: "code", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis, logic.Subsume},
	lefts: `a[code { top }]; a[code { b[int] * top }]; a[code { b[bool] * top }]; a[code { b[int] }]; b[code { top }];
		a[code forall z:N. { z[int] * top }]; a[code { x[int] * top }]; a[code { b[int] * x[dead] }]; a[_]; a[int]`,
}, {
	name: "regions", length: 1,
	rules: someRules{derivation.Discard},
	lefts: `x[dead]; x[live]; x[dead] * x.y[bool]; x[dead] * y.a[bool]; x[dead] * y[bool]; x[dead] * x[junk(a, i)]; x[dead] * x[more>];
		x[dead] * x[p[bool]]; x[dead] * x[top]; x[dead] * x[f]; a.x[dead]; x[dead] * inside(x, p); x[dead] * inside(y, p); x[dead] * x[seg(p, 0)];
		x[dead] * (x.a[bool] | b[bool]); (x-1).b[bool] :: x[dead] :: (x+W)[bool]; y[bool] :: x[dead] :: a[bool]; x[dead] * junk(x+W, W)`,
}, {
	name: "axioms", length: 1,
	rules: someRules{derivation.Axiom},
	lefts: `(a[bool] | b[bool]) & (a[_] * top); (exists z:N. z[bool]) & x[_]; a[bool] & (a[_] | b[_]);
		(x[int] * top) & (y[bool] * top); (x[int] * top) & (x[S(i)] * top); (a[int] * top) & (b[live] * top); (a[int] * top) & (a[_] * b[live]);
		a[S(p)] & a[char]; a[S(p)] & a[S(q)]; a[t] & a[int]; a[code { top }] & a[t]; (a[bool] * f) & (a[char] * b[bool]); (a[int] * top) & ((a+1)[int] * top);
		(x[bool] * y[live] * [x != y]) & (x[S(1)] * top); a[live] & (a[live] | a[dead]); (a[_] * top) & (junk(a, i) * top);
		x[live] :: y[live]; x[live] :: f :: y[live]; (x[live] * y[live]) :: a[live]; x.a[live] :: y.b[live]; x[live] :: y.a[live]; p[live] :: q[live];
		(x[live] * top) :: y[live]; x[live] :: emp :: y[live]; a.x[live] :: a.y[live] :: b[live]; x[live] :: (y[live] * (y+2*W)[live]);
		(a[live] * b[dead]) & (x[_] * y[_]); (x[live] * top) & (f :: y[_])`,
}, {
	// No bounded search can show that these hold.
	name: "wands for every name", length: 1, plausible: true,
	rules: someRules{derivation.Axiom},
	lefts: `at: forall z:N. a[live] * z[live] -o (a[live] * z[live]) * b[live]; at: forall z:N. a[live] * b[live] -o (a[live] * b[live]) * emp;
		at: forall z:N. a[live] * a[live] -o (a[live] * a[live]) * false; at: forall z:N. a[live] * b[live] -o (a[live] * b[_]) * top`,
}, {
	name: "references", length: 1,
	rules: someRules{derivation.Conclude}, moves: someMoves{logic.Hypothesis, logic.Witness},
	lefts: `a[ref(b, int)]; a[ref(b, bool)]; a[ref(b, small())]; a[ref(b, S(1) | S(0), int)]; a[ref(x, int)]; a[ref(b, t)]; a[S(0)];
		a[chain(b, int)]; a[chain(b, bool)]; a[ref(b, int, chain(b, int))]; a[ref(b, int, S(0) | ref(b, bool, chain(b, int)))];
		a[ref(b, code { a[int] * x[bool] })]; a[ref(b, code { x[bool] * a[int] })]; a[ref(b, code { a[bool] * x[int] })]; a[exists u:T. ref(b, u, u)]`,
}, {
	name: "recursive code", length: 2,
	rules: someRules{derivation.Conclude, derivation.Unfold}, moves: someMoves{logic.Hypothesis, logic.Subsume, logic.Fold},
	lefts: `a[loop(a, b, int)]; a[loop(a, b, bool)]; a[code { a[loop(a, b, int)] * b[int] }]; a[code { a[loop(a, b, bool)] * b[int] }]; a[code { b[bool] * top }]`,
}, {
	name: "division", length: 1,
	rules: someRules{derivation.Divide},
	lefts: `a[S(i)]; a[S(i)] * [i < 0]; a[S(i+j)]`,
}, {
	name: "induction", length: 1,
	rules: someRules{derivation.Induct, derivation.Cite},
	lefts: `emp`,
	claims: `forall u:N. u[bool] -o u[int]; forall u:N. u[int] -o u[bool]; forall u:P. seg(u, 0) -o [u == 0];
		forall u:P, v:P, w:P. seg(u, v) * seg(v, w) -o seg(u, w); forall u:P, v:P. seg(u, v) -o seg(v, u); forall u:P. seg(u, 0) -o false;
		forall u:P, v:P. seg(u, v) * v[S(0)] -o seg(u, 0); forall u:P, v:P. seg(u, v) * v[S(0)] -o seg(u, v)`,
}}
