// The program's entry, and a function that needs each register's number to be right.

#if defined(__x86_64__)
#define MOVE(to, from) mov %from, %to
#define STACK rsp
#define SPARE rax
#define OTHERS rdx, rcx, rbx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
#elif defined(__aarch64__)
#define MOVE(to, from) mov to, from
#define STACK sp
#define SPARE x0
#define OTHERS x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, \
  x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x30
#else
#define MOVE(to, from) mv to, from
#define STACK sp
#define SPARE x10
#define OTHERS x1, x3, x4, x5, x6, x7, x9, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20, x21, \
  x22, x23, x24, x25, x26, x27, x28, x29, x30, x31
#endif

.macro begin name
  .globl \name
  .type \name, %function
\name:
  .cfi_startproc
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

  .text

// It calls run(16), and then exit(0).
begin _start
#if defined(__x86_64__)
  .cfi_undefined rip
  xor %ebp, %ebp
  mov $16, %edi
  call run
  xor %edi, %edi
  mov $60, %eax
  syscall
#elif defined(__aarch64__)
  .cfi_undefined x30
  mov x29, 0
  mov x0, 16
  bl run
  mov x0, 0
  mov x8, 93
  svc 0
#else
  .cfi_undefined ra
  li s0, 0
  li a0, 16
  call run
  li a0, 0
  li a7, 93
  ecall
#endif
end _start

// Each register but the frame pointer takes a turn as the base of the frame, while the spare one
// holds its value.
begin each_register
  MOVE(SPARE, STACK)
  .cfi_def_cfa_register SPARE
.irp each, OTHERS
  MOVE(SPARE, \each)
  .cfi_def_cfa_register STACK
  .cfi_register \each, SPARE
  MOVE(\each, STACK)
  .cfi_def_cfa_register \each
  MOVE(\each, SPARE)
  .cfi_def_cfa_register STACK
  .cfi_same_value \each
.endr
  ret
end each_register

  .section .note.GNU-stack, "", %progbits
