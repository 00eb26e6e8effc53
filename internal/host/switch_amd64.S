// The switch between a goroutine's stack and its thread's Java stack.
//
// The processor predicts returns from its own stack of calls. The switch leaves that stack in step with Java's frames
// and Go's, at the price of one wrong prediction; each level of calls between it and the request loop would cost two more.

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

// Go calls this as one of its own functions: the context is in rax, the thread in rbx and its saved errno at rcx.
// The next request's context is returned in rax, and only rbp, r14 and a zero xmm15 are kept.
function dewar_switch
	push %rbp
	push %r14
	push %rcx
	mov dewar_host_sp@gottpoff(%rip), %rdx
	mov %rsp, %fs:(%rdx)
	mov dewar_env@gottpoff(%rip), %rdx
	mov %rbx, %fs:(%rdx)
	mov dewar_errno_offset(%rip), %rdx
	mov (%rcx), %ecx
	mov %ecx, %fs:(%rdx)
	lea restore(%rip), %rcx
	mov %rcx, -8(%rax)
	lea -8(%rax), %rsp
	ret // takes Go's call off the predictor's stack
restore:
	each_register load, load
	add $CONTEXT_PC, %rsp
	ret

// Returns the thread whose Java stack is in use, or zero, and changes no other register.
function dewar_current_thread
	mov dewar_host_sp@gottpoff(%rip), %rax
	mov %fs:(%rax), %rax
	test %rax, %rax
	jz 1f
	mov dewar_env@gottpoff(%rip), %rax
	mov %fs:(%rax), %rax
1:	ret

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
	pop %rcx
	mov dewar_errno_offset(%rip), %rdx
	mov %fs:(%rdx), %edx
	mov %edx, (%rcx)
	pop %r14
	pop %rbp
	pxor %xmm15, %xmm15
	pop %rcx
	jmp *%rcx // leaves the call that made the request on the predictor's stack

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
