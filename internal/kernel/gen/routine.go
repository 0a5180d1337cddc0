package main

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// register is a scalar or a vector that gets its name once the whole routine is known.
type register struct {
	vector      bool
	first, last int // the instructions between which it is live
	name        string
}

// address is base + offset in bytes, or base + 4 × index.
type address struct {
	base, index *register
	offset      int
}

func at(base *register, offset int) address { return address{base: base, offset: offset} }

// instruction has places, such as {a}, for its registers.
type instruction struct {
	text      string
	registers map[string]*register
}

var place = regexp.MustCompile(`{(#?)(\w+)}`)

// routine is a function that is being written.
type routine struct {
	generator
	code   []instruction
	loops  [][2]int
	labels int
	frame  map[string]int // the offsets of parameters and the result
}

// function writes a function, and returns its name.
func (g generator) function(name, signature string, body func(r *routine)) string {
	name += g.suffix()
	r := &routine{generator: g}
	size := r.layOut(signature)
	body(r)
	r.do(leave)
	fmt.Fprintf(&g.declarations, "\nfunc %s%s\n", name, signature)
	text, locals := r.allocate(), 0
	if strings.Contains(text, "(SP)") {
		locals = 8
	}
	fmt.Fprintf(&g.assembly, "\nTEXT ·%s(SB), NOSPLIT, $%d-%d\n%s", name, locals, size, text)
	return name
}

// layOut finds where Go passes the parameters, and returns their size.
func (r *routine) layOut(signature string) (size int) {
	parsed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "func"+signature)
	check(err)
	function, sizes := parsed.Type.(*types.Signature), types.SizesFor("gc", "amd64")
	parameters := slices.Collect(function.Params().Variables())
	r.frame = map[string]int{}
	for i, offset := range sizes.Offsetsof(parameters) {
		name := parameters[i].Name()
		r.frame[name], r.frame[name+"_base"], r.frame[name+"_len"] = int(offset), int(offset), int(offset)+8
		size = int(offset + sizes.Sizeof(parameters[i].Type()))
	}
	for result := range function.Results().Variables() {
		r.frame["ret"] = (size + 7) &^ 7
		size = r.frame["ret"] + int(sizes.Sizeof(result.Type()))
	}
	return size
}

// do adds an operation, and returns its result if it has one. Its operands are registers, and at most one each
// of an address, a number and a name.
func (r *routine) do(o op, operands ...any) *register {
	spelled, ok := r.spelling[o]
	if !ok {
		panic(fmt.Sprint(r.name, " does not spell operation ", o))
	}
	registers := map[string]*register{
		"to": {vector: o >= firstVectorOp && o != signBits}, "t": {vector: true}, "u": {vector: true}, "v": {vector: true}, "g": {},
	}
	letter := 'a'
	for _, operand := range operands {
		switch operand := operand.(type) {
		case *register:
			registers[string(letter)] = operand
			letter++
		case address:
			spelled = strings.ReplaceAll(spelled, "{m}", r.spell(operand))
			registers["base"], registers["index"] = operand.base, operand.index
		case int:
			spelled = strings.ReplaceAll(spelled, "{n}", fmt.Sprint(operand))
		case string:
			if offset, ok := r.frame[operand]; ok {
				operand = fmt.Sprintf("%s+%d(FP)", operand, offset)
			}
			spelled = strings.ReplaceAll(spelled, "{name}", operand)
		}
	}
	for text := range strings.SplitSeq(spelled, ";") {
		if text = strings.TrimSpace(text); text != "" {
			r.code = append(r.code, instruction{text, registers})
		}
	}
	return registers["to"]
}

func (r *routine) spell(m address) string {
	if m.index != nil {
		return r.indexed
	}
	return fmt.Sprint(m.offset, "({base})")
}

func (r *routine) label(name string) string {
	r.labels++
	return fmt.Sprint(name, r.labels)
}

// when does something if a condition such as ifNonzero holds.
func (r *routine) when(condition op, operands []any, body func()) {
	label := r.label("skip")
	r.do(condition, append(operands, label)...)
	body()
	r.do(endIf, label)
}

func (r *routine) unlessZero(a *register, body func()) { r.when(ifNonzero, []any{a}, body) }

// repeat does something at least once, and again while a condition holds of what it returns.
func (r *routine) repeat(name string, condition op, body func() []any) {
	label, start := r.label(name), len(r.code)
	r.do(beginLoop, label)
	r.do(condition, append(body(), label)...)
	r.loops = append(r.loops, [2]int{start, len(r.code)})
}

// count repeats something as often as a parameter says, which is at least once.
func (r *routine) count(name string, body func()) {
	left := r.do(parameter, name)
	r.repeat(name, whileNonzero, func() []any {
		body()
		r.do(increaseBy, left, -1)
		return []any{left}
	})
}

// stride reads a count of floats as a count of bytes.
func (r *routine) stride(name string) *register {
	bytes := r.do(parameter, name)
	r.do(shiftLeftBy, bytes, 2)
	return bytes
}

// advance adds to a parameter where it lies, which spares a register, and returns its new value.
func (r *routine) advance(name string, by int) *register {
	value := r.do(parameter, name)
	r.do(increaseBy, value, by)
	r.do(setParameter, value, name)
	return value
}
