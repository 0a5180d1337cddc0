// Preloaded, this hides AVX-512 from a whole process, whose libraries then choose what they would on a processor
// without it. JAX needs that: its own flag does not reach the library that does its products.
// It makes CPUID fault, and answers in its place, so it needs Linux and "cpuid_fault" in /proc/cpuinfo.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <err.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static long allow_cpuid(int allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer(int number, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (info->si_code != SI_KERNEL || *(unsigned short *)registers[REG_RIP] != 0xa20f) {
    signal(number, SIG_DFL); // a real fault, which now happens again
    return;
  }
  unsigned leaf = registers[REG_RAX], part = registers[REG_RCX], a, b, c, d;
  allow_cpuid(1);
  __cpuid_count(leaf, part, a, b, c, d);
  allow_cpuid(0);
  if (leaf == 7 && part == 0) {
    b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512IFMA | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL);
    c &= ~(bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ);
    d &= ~(bit_AVX512VP2INTERSECT | bit_AVX512FP16);
  } else if (leaf == 7 && part == 1) {
    a &= ~bit_AVX512BF16;
  }
  registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
  registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void hide(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, 0);
  if (allow_cpuid(0)) err(1, "cannot hide AVX-512");
}
