package regions

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
)

// A pass infers the regions of one function, from the schemes as they stand.
type pass struct {
	*program
	merged  map[*ir.Region]*ir.Region // union-find
	sites   []site                    // the function's expressions, in preorder
	needs   []need
	outlive []*ir.Region   // regions that a looping tail call needs
	lists   [][]*ir.Region // all that the pass has put in the tree
}

// A site is an expression. Those inside it come next, up to end.
type site struct {
	exp         *ir.Exp
	parent, end int
}

// A need says that a region must be in scope at a site, and what is done to it there.
type need struct {
	region *ir.Region
	site   int
	effect ir.Region
}

var (
	mentions  = ir.Region{}
	reads     = ir.Region{Live: true}
	allocates = ir.Region{Live: true, Allocated: true}
)

// infer annotates f, and returns its scheme.
func (prog *program) infer(f *ir.Func) (found scheme) {
	p := &pass{program: prog, merged: map[*ir.Region]*ir.Region{}}
	_, signature := p.instantiate(f, 0)
	rest := signature
	for _, v := range f.Params {
		v.Regions, rest = rest[:v.Type.Regions], rest[v.Type.Regions:]
	}
	result, scratch := rest[:len(rest)-1], rest[len(rest)-1]
	p.unify(p.exp(f.Body, 0), result)
	for _, r := range p.outlive {
		if !p.among(r, signature) {
			p.merge(r, scratch)
		}
	}
	p.bindLocals(signature)

	for _, n := range p.needs {
		r := p.find(n.region)
		r.Live, r.Allocated = r.Live || n.effect.Live, r.Allocated || n.effect.Allocated
	}
	for _, list := range p.lists {
		for i, r := range list {
			list[i] = p.find(r)
		}
	}
	f.Formals = nil
	for _, r := range signature {
		if !slices.Contains(f.Formals, r) {
			f.Formals, found.formals = append(f.Formals, r), append(found.formals, *r)
		}
		found.positions = append(found.positions, slices.Index(f.Formals, r))
	}
	return found
}

// bindLocals gives each live region outside the signature to the least
// expression that has all its needs. Those of one expression become one.
func (p *pass) bindLocals(signature []*ir.Region) {
	type span struct {
		first, last int
		live        bool
	}
	spans := map[*ir.Region]span{}
	var regions []*ir.Region
	for _, n := range p.needs {
		r := p.find(n.region)
		s, seen := spans[r]
		if !seen {
			s.first, regions = n.site, append(regions, r)
		}
		spans[r] = span{min(s.first, n.site), max(s.last, n.site), s.live || n.effect.Live}
	}
	for _, r := range signature {
		delete(spans, p.find(r))
	}
	for _, r := range regions {
		if s := spans[r]; s.live {
			at := p.sites[s.first]
			for at.end <= s.last {
				at = p.sites[at.parent]
			}
			if at.exp.Local == nil {
				at.exp.Local = r
			}
			p.merge(r, at.exp.Local)
		}
	}
	p.shareLocals(p.sites[0].exp, nil, 0)
}

// maxOwned bounds the local regions that are live at once, since each label names them all.
const maxOwned = 16

// shareLocals merges each local region into an outer one that ends with it, so
// that a list of vals has one region and not one each.
// So it does with any that would be one too many, where e lies within owned others.
func (p *pass) shareLocals(e *ir.Exp, outer *ir.Region, owned int) {
	switch {
	case e.Local == nil:
	case outer == nil:
		outer, owned = e.Local, owned+1
	default:
		p.merge(e.Local, outer)
		e.Local = nil
	}
	e.Children(func(child *ir.Exp, tail bool) {
		if tail || owned == maxOwned {
			p.shareLocals(child, outer, owned)
		} else {
			p.shareLocals(child, nil, owned)
		}
	})
}

// exp returns the regions of an expression's value.
func (p *pass) exp(e *ir.Exp, parent int) []*ir.Region {
	here := len(p.sites)
	p.sites = append(p.sites, site{exp: e, parent: parent})
	e.Regions, e.Local = p.fresh(e.Type.Regions), nil
	p.note(e.Regions, parent, mentions)
	var args [][]*ir.Region
	for _, arg := range e.Args {
		args = append(args, p.exp(arg, here))
	}
	switch e.Op {
	case ir.Variable:
		p.unify(e.Regions, e.Var.Regions)
	case ir.New:
		p.note(e.Regions[:1], here, allocates)
		for i, field := range e.Type.Variants[e.Value] {
			p.unify(args[i], field.Of(e.Regions))
		}
	case ir.Select:
		p.note(args[0][:1], here, reads)
		p.unify(e.Regions, e.Args[0].Type.Variants[0][e.Value].Of(args[0]))
	case ir.Assign:
		p.note(args[0][:1], here, reads)
		p.unify(args[1], e.Args[0].Type.Variants[0][0].Of(args[0]))
	case ir.If:
		p.unify(args[1], e.Regions)
		p.unify(args[2], e.Regions)
	case ir.Match:
		for _, rule := range e.Rules {
			for i, pattern := range rule.Patterns {
				p.pattern(pattern, e.Args[i].Type, args[i], here)
			}
			p.unify(p.exp(rule.Body, here), e.Regions)
		}
	case ir.Call:
		p.call(e, slices.Concat(append(args, e.Regions)...), here)
	case ir.Closure:
		p.closure(e, slices.Concat(args...), here)
	case ir.Apply:
		t := e.Args[0].Type
		p.note(args[0], here, reads)
		p.unify(args[1], t.Arg.Of(args[0]))
		p.unify(e.Regions, t.Result.Of(args[0]))
		if p.loops[e] {
			p.outlive = append(p.outlive, args[0]...)
		}
	}
	p.sites[here].end = len(p.sites)
	return e.Regions
}

func (p *pass) pattern(pattern *ir.Pattern, t *ir.Type, regions []*ir.Region, here int) {
	if pattern.Var != nil {
		pattern.Var.Regions = regions
	}
	if pattern.Test != ir.IsVariant {
		return
	}
	p.note(regions[:1], here, reads)
	for i, field := range t.Variants[pattern.Value] {
		if part := pattern.Fields[i]; part.Matters() {
			p.pattern(part, field.Type, p.keep(field.Of(regions)), here)
		}
	}
}

// call instantiates e.Func at the regions of its arguments and result, and
// returns those that it needs live.
func (p *pass) call(e *ir.Exp, regions []*ir.Region, here int) (live []*ir.Region) {
	actuals, signature := p.instantiate(e.Func, here)
	e.Actuals = actuals
	p.unify(regions, signature)
	for i, formal := range p.schemes[e.Func].formals {
		if formal.Live {
			live = append(live, actuals[i])
		}
	}
	if p.loops[e] {
		p.outlive = append(p.outlive, live...)
	}
	return live
}

// closure makes the latent region stand for all that the function touches and
// its type does not show. What it holds and never touches stays out of its type.
func (p *pass) closure(e *ir.Exp, captured []*ir.Region, here int) {
	p.note(e.Regions[:1], here, allocates)
	for _, r := range p.call(e, slices.Concat(e.Type.Arg.Of(e.Regions), captured, e.Type.Result.Of(e.Regions)), here) {
		if !p.among(r, e.Regions) {
			p.merge(r, e.Regions[1])
		}
	}
}

// instantiate returns new regions for f's formals, and for the positions of its scheme.
func (p *pass) instantiate(f *ir.Func, here int) (actuals, signature []*ir.Region) {
	s := p.schemes[f]
	actuals = p.fresh(len(s.formals))
	for i, effect := range s.formals {
		p.note(actuals[i:i+1], here, effect)
	}
	return actuals, p.keep(ir.Field{Slots: s.positions}.Of(actuals))
}

func (p *pass) note(regions []*ir.Region, site int, effect ir.Region) {
	for _, r := range regions {
		p.needs = append(p.needs, need{r, site, effect})
	}
}

func (p *pass) fresh(n int) []*ir.Region {
	regions := make([]*ir.Region, n)
	for i := range regions {
		regions[i] = new(ir.Region)
	}
	return p.keep(regions)
}

// keep has a list brought up to date when the pass ends.
func (p *pass) keep(regions []*ir.Region) []*ir.Region {
	p.lists = append(p.lists, regions)
	return regions
}

func (p *pass) unify(a, b []*ir.Region) {
	for i := range a {
		p.merge(a[i], b[i])
	}
}

// merge makes a stand for b.
func (p *pass) merge(a, b *ir.Region) {
	if a, b = p.find(a), p.find(b); a != b {
		p.merged[a] = b
	}
}

func (p *pass) find(r *ir.Region) *ir.Region {
	if p.merged[r] == nil {
		return r
	}
	root := p.find(p.merged[r])
	p.merged[r] = root
	return root
}

func (p *pass) among(r *ir.Region, regions []*ir.Region) bool {
	return slices.ContainsFunc(regions, func(other *ir.Region) bool { return p.find(other) == p.find(r) })
}
