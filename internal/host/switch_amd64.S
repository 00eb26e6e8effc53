// The switch between a thread's host stack, where Go's cgo calls run, and its Java stack.
// Each direction ends in a ret, which keeps the processor's return predictor in step with Go's frames.

#include "host.h"

.macro function name
	.globl \name
	.type \name, @function
	.p2align 4
\name:
.endm

// Applies a macro to each register and its place in a context.
.macro each_register general, vector
	.set place, CONTEXT_REGS
	.irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	.ifnc \r, rsp
	\general %\r, place
	.endif
	.set place, place + 8
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	\vector %xmm\n, (CONTEXT_FLOATS+8*\n)
	.endr
.endm

.macro store register, offset
	movq \register, \offset(%rsp)
.endm

.macro load register, offset
	movq \offset(%rsp), \register
.endm

	.text

// uintptr_t dewar_switch(uintptr_t context) returns the context of the next request.
function dewar_switch
	.irp r, rbx, rbp, r12, r13, r14, r15
	push %\r
	.endr
	mov dewar_host_sp@gottpoff(%rip), %rax
	mov %rsp, %fs:(%rax)
	mov %rdi, %rsp
restore:
	each_register load, load
	add $CONTEXT_PC, %rsp
	ret

// C functions that Go has called return here.
function dewar_returned
	push $0
	push $EXIT_RETURNED
	jmp save

// The signal handler makes up a call to here.
function dewar_faulted
	push $EXIT_FAULT
	jmp save

// A stub for each function that C may call. r11 is free at a call, and becomes Context.Detail.
function dewar_foreign_stubs
	.set number, 0
	.rept FOREIGN_STUBS
	mov $number, %r11d
	jmp foreign
	.balign FOREIGN_STUB_BYTES
	.set number, number + 1
	.endr
foreign:
	push $EXIT_FOREIGN
	mov %r11d, 4(%rsp)
save:
	sub $CONTEXT_REQUEST, %rsp
	each_register store, store

// Requests end here, with the stack pointer at a complete context.
function dewar_leave
	mov %rsp, %rax
	mov dewar_host_sp@gottpoff(%rip), %rcx
	mov %fs:(%rcx), %rdx
	test %rdx, %rdx
	jz adopt
	mov %rdx, %rsp
	movq $0, %fs:(%rcx)
	.irp r, r15, r14, r13, r12, rbp, rbx
	pop %\r
	.endr
	ret

// No Go code awaits a request, so C created this thread. Its own stack becomes the Java stack, and Go
// is called on a new one. Go comes back with the context to go on from when it is done with the thread.
adopt:
	mov %rax, %rbx
	and $-16, %rsp
	call dewar_map_host_stack@PLT
	mov %rax, %rbp
	lea HOST_STACK_BYTES(%rax), %rsp
	mov %rbx, %rdi
	call dewar_adopt@PLT
	mov %rax, %rbx
	mov %rax, %rsp
	and $-16, %rsp
	mov %rbp, %rdi
	call dewar_unmap_host_stack@PLT
	mov %rbx, %rsp
	jmp restore

	.section .note.GNU-stack, "", @progbits
