// Package irtext reads the text that ir.Func prints, so that a test of a pass is a small file.
// It knows integer and null constants, and states of one frame.
package irtext

import (
	"fmt"
	"strconv"
	"strings"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
)

type reader struct {
	f      *ir.Func
	blocks map[string]*ir.Block
	values map[string]*ir.Value
}

// Read fills an empty graph. It does not analyse or verify it.
func Read(f *ir.Func, text string) (err error) {
	var line string
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%q: %v", line, cause)
		}
	}()
	r := reader{f, map[string]*ir.Block{}, map[string]*ir.Value{}}
	for line = range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) > 0 && strings.HasSuffix(words[0], ":"):
			r.blocks[strings.TrimSuffix(words[0], ":")] = f.NewBlock(1)
		case len(words) > 2 && words[1] == "=":
			r.values[words[0]] = f.NewValue(ir.Invalid, named(words[2], ir.Meta+1))
		}
	}
	var b *ir.Block
	for line = range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case strings.HasSuffix(words[0], ":"):
			b = r.blocks[strings.TrimSuffix(words[0], ":")]
			r.heading(b, words[1:])
		case len(words) > 2 && words[1] == "=":
			r.definition(b, r.values[words[0]], words[3:])
		default:
			r.definition(b, f.NewValue(ir.Invalid, ir.Void), words)
		}
	}
	return nil
}

// named finds the constant below count that prints as name.
func named[T interface {
	~uint8
	fmt.Stringer
}](name string, count T) T {
	for c := T(0); c < count; c++ {
		if c.String() == name {
			return c
		}
	}
	panic("unknown name " + name)
}

func number(text string) int64 {
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		panic(err)
	}
	return n
}

func (r *reader) heading(b *ir.Block, words []string) {
	for _, word := range words {
		if freq, found := strings.CutPrefix(word, "freq="); found {
			b.Freq, _ = strconv.ParseFloat(freq, 64)
		} else if word != "<-" {
			b.Preds = append(b.Preds, r.blocks[word])
		}
	}
}

func (r *reader) operand(word string) *ir.Value {
	class, isClass := strings.CutPrefix(word, "class:")
	switch long, isLong := strings.CutSuffix(word, "J"); {
	case word == "_" || r.values[word] != nil:
		return r.values[word]
	case word == "null":
		return r.f.Null()
	case isClass:
		return r.f.Class(meta.ClassID(number(class)))
	case isLong:
		return r.f.Const(ir.Long, number(long))
	}
	return r.f.Const(ir.Int, number(word))
}

func (r *reader) definition(b *ir.Block, v *ir.Value, words []string) {
	if v.Op, words = named(words[0], ir.OpCount), words[1:]; v.Op.Has(ir.Conditional) {
		v.Cond, words = named(words[0], ir.MulOverflows+1), words[1:]
	}
	for _, word := range words {
		key, setting, isSetting := strings.Cut(word, "=")
		switch {
		case word == "->" || word == "[" || word == "]":
		case isSetting:
			applySetting(b, v, key, strings.Split(setting, ","))
		case word == "ordered":
			v.Access.Ordered = true
		case word == "alone":
			v.Access.Alone = true
		case word == "done" && r.blocks[word] == nil:
			v.State.Kind = code.DoneSite
		case word[0] == '@':
			v.State = r.f.NewState(ir.State{BCI: uint16(number(word[1:])), Kind: code.RedoSite})
		case r.blocks[word] != nil:
			b.Succs = append(b.Succs, r.blocks[word])
		case v.State != nil:
			v.State.Slots = append(v.State.Slots, r.operand(word))
		default:
			v.Args = append(v.Args, r.operand(word))
		}
	}
	if v.Op == ir.New {
		v.Type = ir.Type{Class: v.Args[0].Class(), Exact: true, NonNull: true}
	} else if v.Op == ir.Load && v.Access == (ir.Access{Offset: 8, Kind: classfile.Int}) {
		v.Type.Min = 0 // a length
	}
	b.Append(v)
}

func applySetting(b *ir.Block, v *ir.Value, key string, parts []string) {
	switch key {
	case "aux":
		v.Aux = number(parts[0])
	case "at":
		v.Access.Kind, v.Access.Offset = classfile.Kind(parts[0][0]), int32(number(parts[1]))
		v.Access.Shift, v.Access.Alias = uint8(number(parts[2])), ir.Alias(number(parts[3]))
	case "box":
		v.Type = ir.Type{Class: meta.ClassID(number(parts[0])), Exact: true, NonNull: true}
	case "holder":
		v.Access.Holder = meta.ClassID(number(parts[0]))
	case "reason":
		v.Reason = named(strings.ReplaceAll(parts[0], "-", " "), code.TrapReasonCount)
	case "case":
		b.Cases = append(b.Cases, ir.Case{Key: int32(number(parts[0])), Succ: int32(number(parts[1]))})
	default:
		panic("unknown setting " + key)
	}
}
