package engine

import (
	"slices"

	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// Gradient is the derivative of a batch's mean cost with respect to some parameters. It only notes its terms.
// Apply works them out a few rows at a time, and uses each block while it is still in the cache.
type Gradient struct {
	parameters []learner
	blocks     []block
	ones       Matrix
	images     int
	partials   []partial
	parts      int

	rule                              Rule
	update                            kernel.Update
	updateTask, squaresTask, partTask func(worker, task int)
}

// Rule is how an optimizer changes some weights w, given their gradient g and its memory of them. One with
// no memory must be plain gradient descent, which Apply may do by itself.
type Rule func(w, g, m, v []float32, u kernel.Update)

type learner struct {
	Parameter
	m, v    Parameter // without columns if the optimizer has no memory
	terms   []term
	decay   float32
	scratch []Matrix // for each worker, room for a block
}

// term is leftᵀ right, as the parameter is held, or the total of some sums, or else the parameter's own rows or
// columns times scales.
type term struct {
	left, right Matrix
	sums        []Matrix
	scales      []float32
	byColumn    bool
}

type block struct {
	*learner
	from, to int
	squares  float32
}

// NewGradient prepares for batches of up to the given size. A tied parameter may be listed twice.
func NewGradient(parameters []Parameter, batch int, withMemory bool) *Gradient {
	g := &Gradient{ones: kernel.NewMatrix(batch, 1), parts: partsFor(parameters)}
	for i := range batch {
		g.ones.Row(i)[0] = 1
	}
	for _, p := range parameters {
		if g.find(p) != nil {
			continue
		}
		memory := p
		if !withMemory {
			memory.held = &Matrix{Rows: p.held.Rows}
		}
		g.parameters = append(g.parameters, learner{Parameter: p, m: memory.Zeros(), v: memory.Zeros()})
	}
	g.cutIntoBlocks()
	g.updateTask, g.squaresTask, g.partTask = g.updateBlock, g.squareBlock, g.sumPart
	return g
}

func (g *Gradient) find(p Parameter) *learner {
	for i := range g.parameters {
		if g.parameters[i].Shares(p) {
			return &g.parameters[i]
		}
	}
	return nil
}

// cutIntoBlocks deals each parameter out evenly among the workers, and lists one worker's blocks after another's.
func (g *Gradient) cutIntoBlocks() {
	const band, mostBands = 8, 8 // rows
	hands := make([][]block, parallel.Workers)
	for n := range g.parameters {
		p := &g.parameters[n]
		bands := (p.held.Rows + band - 1) / band
		count := min(bands, parallel.Workers*max(parallel.Pieces(), 1+(bands-1)/(mostBands*parallel.Workers)))
		for range parallel.Workers {
			p.scratch = append(p.scratch, kernel.NewMatrix(min(p.held.Rows, band*mostBands), p.held.Cols))
		}
		for b := range count {
			from, to := parallel.Share(bands, count, b)
			hand := &hands[b*len(hands)/count]
			if count == 1 { // such as a bias; the workers take those in turn
				hand = &hands[n*len(hands)/len(g.parameters)]
			}
			*hand = append(*hand, block{learner: p, from: band * from, to: min(p.held.Rows, band*to)})
		}
	}
	g.blocks = slices.Concat(hands...)
}

// Reset begins the gradient of another batch.
func (g *Gradient) Reset(images int) {
	g.images, g.partials = images, g.partials[:0]
	for i := range g.parameters {
		g.parameters[i].terms, g.parameters[i].decay = g.parameters[i].terms[:0], 0
	}
}

func (g *Gradient) add(p Parameter, t term) {
	l := g.find(p)
	l.terms = append(l.terms, t)
}

// AddOuter adds 1/B Σᵢ leftᵢ rightᵢᵀ to a matrix's gradient, where i is an image of the batch.
func (g *Gradient) AddOuter(p Parameter, left, right Matrix) {
	if p.transposed {
		left, right = right, left
	}
	g.add(p, term{left: left, right: right})
}

// AddMean adds 1/B Σᵢ rowsᵢ to a vector's gradient.
func (g *Gradient) AddMean(p Parameter, rows Matrix) { g.AddOuter(p, g.ones.Slice(0, rows.Rows), rows) }

// AddScaledRows adds scalesⱼ / B times a matrix's own row j to that row's gradient. It must follow an AddOuter.
func (g *Gradient) AddScaledRows(p Parameter, scales []float32) {
	g.add(p, term{scales: scales, byColumn: p.transposed})
}

// AddDecay adds λ w to the gradient of every weight w, and nothing to those of the biases.
func (g *Gradient) AddDecay(lambda float32) {
	for i := range g.parameters {
		if !g.parameters[i].vector {
			g.parameters[i].decay += lambda
		}
	}
}

// SumSquares returns Σ w² over the weights, without the biases.
func (g *Gradient) SumSquares() (sum float64) {
	parallel.For(len(g.blocks), g.squaresTask)
	for b := range g.blocks {
		sum += float64(g.blocks[b].squares)
	}
	return sum
}

func (g *Gradient) squareBlock(_, index int) {
	if b := &g.blocks[index]; !b.vector {
		b.squares = kernel.SumSquares(b.held.Slice(b.from, b.to).Padded())
	}
}

// Apply changes every parameter by a rule.
func (g *Gradient) Apply(rule Rule, update kernel.Update) {
	g.rule, g.update = rule, update
	g.update.Scale = 1 / float32(g.images)
	g.sumParts()
	parallel.For(len(g.blocks), g.updateTask)
}

func (g *Gradient) updateBlock(worker, index int) {
	b, update := &g.blocks[index], g.update
	w, sum := b.held.Slice(b.from, b.to), b.scratch[worker].Slice(0, b.to-b.from)
	if b.descendsDirectly() {
		for _, t := range b.terms {
			kernel.AddTransposedMul(w, t.left, t.right, b.from, -update.Rate*update.Scale)
		}
		return
	}
	b.sum(sum.Before(w), b.from)
	update.Decay = b.decay
	g.rule(w.Padded(), sum.Padded(), b.m.held.Slice(b.from, b.to).Padded(), b.v.held.Slice(b.from, b.to).Padded(), update)
}

// descendsDirectly reports whether the products can add themselves to the weights, with no gradient in between.
func (l *learner) descendsDirectly() bool {
	return l.m.Size() == 0 && l.decay == 0 && !slices.ContainsFunc(l.terms, func(t term) bool { return t.left.Rows == 0 })
}

// sum adds up the terms, for the rows that start at first.
func (l *learner) sum(sum Matrix, first int) {
	for n := range l.terms {
		switch t := &l.terms[n]; {
		case t.sums != nil:
			addSums(sum, t.sums, first, n > 0)
		case t.scales != nil:
			l.addScaled(sum, t, first)
		case n == 0:
			kernel.TransposedMul(sum, t.left, t.right, first)
		default:
			kernel.AddTransposedMul(sum, t.left, t.right, first, 1)
		}
	}
}

func (l *learner) addScaled(sum Matrix, t *term, first int) {
	for i := range sum.Rows {
		row, w := sum.Row(i), l.held.Row(first+i)
		if !t.byColumn {
			kernel.AddScaled(row, w, t.scales[first+i])
			continue
		}
		for j := range row {
			row[j] += t.scales[j] * w[j]
		}
	}
}

// Of works out one parameter's gradient in full.
func (g *Gradient) Of(p Parameter) Parameter {
	whole, l := p.Zeros(), g.find(p)
	g.sumParts()
	l.sum(*whole.held, 0)
	for i, sum := range whole.held.Padded() {
		whole.held.Padded()[i] = sum/float32(g.images) + l.decay*p.held.Padded()[i]
	}
	return whole
}

// Memory returns the optimizer's running means of a parameter's gradient and of its square, if it has them.
func (g *Gradient) Memory(p Parameter) (m, v Parameter, ok bool) {
	l := g.find(p)
	if l == nil || l.m.Size() == 0 {
		return m, v, false
	}
	m, v = p, p
	m.held, v.held = l.m.held, l.v.held
	return m, v, true
}
