// Package ir is C2's intermediate representation: SSA values in ordered basic blocks.
//
// Every value but a constant has a place in a block, and effects happen in that order: there are no memory edges.
// A check is a Guard in the middle of a block, which leaves for the interpreter with a State. There are no exception
// edges. A conditional operation (If, Guard, Select) holds its comparison: Cond applied to Args[0] and Args[1].
//
// # What the back end receives
//
//   - Func.Blocks is in reverse postorder, with the blocks of each loop together, Block.ID its index there, and Idom,
//     Loop and Freq up to date. The entry has no predecessor and starts with its Params. The graph is reducible.
//   - No edge is critical: a block with several successors is the only predecessor of each, so the frequency of an edge
//     is that of one of its ends. Such blocks may be empty.
//   - Phi.Args[i] comes from Block.Preds[i].
//   - Constants (Op.IsConstant) are in no block. They may be any operand, or both, and may be in states. They are
//     usually on the right. The Aux of a ConstObject is its root slot.
//   - Value.ID is dense below Func.ValueCount. Value.Uses counts the operands and state slots that name the value.
//     A value that has effects may have a result that nothing uses.
//   - Nothing relies on the upper half of an Int in a register. A Ref or a Meta must be zero-extended.
//     An Int that is used as an index is never negative.
//   - There are no derived pointers: a value of kind Ref is a whole reference or null, and nothing else is.
//   - Every check is explicit. An operand that is dereferenced is not null, and a divisor is not zero.
//     A Guard `Ne x, null` whose Reason is code.TrapNullCheck may become a code.NullFault on a later access to x, if
//     nothing in between has effects or can leave. With any other reason it must be a real test.
//   - A value has a State if its operation has the Leaves or Stops flag. The state says which kind of code.Site to
//     record. States share their callers, and several values may share a state.
//   - Each loop has a Safepoint, or a call, or a short bound on its trips. The entry poll is the back end's, as is the frame.
//   - Ordering is x86's: the back end keeps the order of memory operations and adds a fence only for Fence.
package ir
