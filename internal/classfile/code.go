package classfile

import "iter"

const (
	handlerSize       = 8
	localVariableSize = 10
)

// Code is a view of a Code attribute.
type Code struct {
	Attributes
	MaxStack, MaxLocals int
	Bytes               []byte
	handlers            []byte
}

// Handler is an entry of an exception table. It covers the bytecode indices [Start, End).
type Handler struct {
	Start, End, Target int
	CatchType          int // a Class entry, or 0 to catch everything
}

// Covers reports whether the handler applies to the instruction at bci.
func (h Handler) Covers(bci int) bool { return h.Start <= bci && bci < h.End }

// HasCode is false for abstract and native methods.
func (m *Method) HasCode() bool { return m.code != 0 }

// Code decodes the Code attribute's header, without allocating. It is zero unless HasCode.
func (m *Method) Code() Code {
	if m.code == 0 {
		return Code{}
	}
	data, at := m.class.Bytes, int(m.code)
	start := at + 8
	end := start + int(u4(data, at+4))
	attributes := end + 2 + handlerSize*u2(data, end)
	return Code{
		Attributes: Attributes{m.class, uint32(attributes)},
		MaxStack:   u2(data, at),
		MaxLocals:  u2(data, at+2),
		Bytes:      data[start:end:end],
		handlers:   data[end+2 : attributes],
	}
}

// HandlerCount returns the length of the exception table.
func (c Code) HandlerCount() int { return len(c.handlers) / handlerSize }

// Handler returns entry i of the exception table.
func (c Code) Handler(i int) Handler {
	entry := c.handlers[handlerSize*i:]
	return Handler{u2(entry, 0), u2(entry, 2), u2(entry, 4), u2(entry, 6)}
}

// Handlers returns a copy of the exception table, in search order.
func (c Code) Handlers() []Handler {
	handlers := make([]Handler, c.HandlerCount())
	for i := range handlers {
		handlers[i] = c.Handler(i)
	}
	return handlers
}

// StackMapTable returns the body of that attribute, or nil.
func (c Code) StackMapTable() []byte { return c.Attribute("StackMapTable") }

// rows yields the fixed-size rows of every attribute with this name.
func (c Code) rows(name string, size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if c.class == nil {
			return
		}
		for entry := range c.entries() {
			if c.class.Pool.UTF8(entry.name) != name {
				continue
			}
			for at := entry.start + 2; at+size <= entry.end; at += size {
				if !yield(c.class.Bytes[at : at+size]) {
					return
				}
			}
		}
	}
}

// Line returns the source line of the instruction at bci, or -1 if it is not recorded.
func (c Code) Line(bci int) int {
	line, nearest := -1, 0
	for row := range c.rows("LineNumberTable", 4) {
		switch start := u2(row, 0); {
		case start == bci:
			return u2(row, 2)
		case nearest <= start && start < bci:
			line, nearest = u2(row, 2), start
		}
	}
	return line
}

// LocalVariable is an entry of a LocalVariableTable.
type LocalVariable struct {
	Start, Length, Slot int
	Name, Descriptor    string
}

// LocalVariables yields the entries of the method's local variable tables.
func (c Code) LocalVariables() iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for row := range c.rows("LocalVariableTable", localVariableSize) {
			if !yield(c.class.localVariable(row)) {
				return
			}
		}
	}
}

func (c *Class) localVariable(row []byte) LocalVariable {
	return LocalVariable{u2(row, 0), u2(row, 2), u2(row, 8), c.Pool.UTF8(u2(row, 4)), c.Pool.UTF8(u2(row, 6))}
}
