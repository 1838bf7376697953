"""C beyond plain arithmetic, in families. Every program has a statement of each.

The letters are those of `programs`. Also: Q is a 128-bit integer type and T a type of any width; G is a float
type, `long double` too, and M its functions' suffix; O is a memory order; H is a name of the statement's own.
What stands before `@` goes in front of the function.
"""

DECLARATIONS = """
typedef __int128 s128;
typedef unsigned __int128 u128;
typedef __builtin_va_list va_list;
#define begin __builtin_va_start
#define next __builtin_va_arg
#define apart __attribute__((noinline)) static
#define fold(x) ((u64)(x) * 3 + (u64)((u128)(x) >> 64))
#define wide(x, y) ((u128)(x) << 64 | (y))
struct pair { u64 first; double second; };
struct small { u8 a, b; u16 c; };
struct one { float real; };
struct large { u32 word[9]; };
u64 add_up(int, va_list);
u64 call_variadic(u64 (*)(int, ...), u64);
struct pair turn(struct pair, struct small, struct one, s128, long double);
extern __thread u64 their_count;
extern u8 odd[3] __attribute__((aligned(1)));
extern int absent __attribute__((weak));
int _setjmp(void *) __attribute__((returns_twice));
void _longjmp(void *, int) __attribute__((noreturn));
"""

FOREIGN = """
u64 add_up(int count, va_list list) {
  u64 sum = 0;
  while (count--) { sum = sum * 3 + next(list, int); sum += (s64)next(list, double); }
  return sum;
}
u64 call_variadic(u64 (*f)(int, ...), u64 x) { return f(6, 1, 2.0, (int)x, 4.0, 5, -6.0, 7, 8.0, 9, 10.0, 11, (double)(u8)x); }
struct pair turn(struct pair p, struct small s, struct one o, s128 q, long double l) {
  return (struct pair){p.first + s.a + s.c + fold(q), p.second + o.real + l};
}
__thread u64 their_count = 5;
__asm__(".pushsection .data; .balign 2; .byte 0; .globl odd; odd: .byte 1, 2, 3; .popsection");
"""

FAMILIES = {
    "variadic": (
        "apart u64 H(S a, R b, U c, ...) { va_list l, k; begin(l, c); __builtin_va_copy(k, l); u64 s = a + (s64)b + c;"
        " for (int i = 0; i < 6; i++) { s = s * 7 + next(l, u64); s += (s64)next(l, double); }"
        " s ^= next(k, u64); __builtin_va_end(l); __builtin_va_end(k); return s; }"
        " @ v = H(X, (s8)Y, Y, X, 1.5, Y, 2.5, K, -3.0, X, 4.0, Y, (double)(s16)X, K, 6.0);",
        "apart u64 H(int n, ...) { va_list l; begin(l, n); u64 s = add_up(n, l); __builtin_va_end(l); return s; }"
        " @ v = call_variadic(H, X) + H(1, (int)Y, 2.0);",
        "apart u64 H(u64 a, u64 b, u64 c, u64 d, R e, u64 f, S g, ...) { va_list l; begin(l, g); Q q = next(l, Q);"
        " struct pair p = next(l, struct pair); struct small s = next(l, struct small); long double x = next(l, long double);"
        " int i = next(l, int); return a + d + f + g + fold(q) + p.first + s.c + (s64)(x + e) + i; }"
        " @ v = H(X, 1, 2, Y, J, K, X, (Q)wide(X, Y), (struct pair){Y, 1}, (struct small){1, 2, X}, (long double)(s32)Y, (int)X);",
    ),
    "setjmp": (
        "apart void H(void *p, u64 x) { if (x & 1) _longjmp(p, (x & 14) + 2); }"
        " @ u64 p[64]; volatile u64 q = X; switch (_setjmp(p)) { case 0: q += Y; H(p, q); q ^= K; break; case 4: q *= 3; default: q++; } v = q;",
        # The builtin has a small function to itself: around it, clang's own build can lose spilled values.
        "apart void H_leave(void **p, u64 x) { if (x & 1) __builtin_longjmp(p, 1); }"
        " apart u64 H(u64 x, u64 y) { void *p[5]; volatile u64 q = x;"
        " if (__builtin_setjmp(p)) q *= J; else { q += y; H_leave(p, q); q ^= K; } return q + x; } @ v = H(X, Y);",
    ),
    "overflow": (
        *(
            f"T r; v = __builtin_{name}_overflow((T)X, (T)Y, &r); v += 2 * fold(r);"
            for name in ("add", "sub", "mul")
        ),
        *(
            f"T r; v = __builtin_{name}_overflow((S)X, (uW)Y, &r); v += 2 * fold(r);"
            for name in ("add", "sub", "mul")
        ),
        *(
            f"Q r; v = __builtin_{name}_overflow(({left})wide(X, Y), (s128)wide(Y, K) >> (X & 127), &r); v += 2 * fold(r);"
            for name in ("add", "sub", "mul")
            for left in ("s128", "u128")
        ),
        "u64 p; v = __builtin_addcl(X, Y, X & 1, &p); v += __builtin_subcl(Y, K, p, &p); v += p;",
    ),
    "goto": (
        "__label__ p, q, r; static void *const t[] = {&&p, &&q, &&r}; u64 i = X & 7; v = Y; goto *t[X % 3];"
        " p: v = v * 3 + K; q: v ^= v >> J; if (i--) goto *t[v % 3]; r: v++;",
        "__label__ p, q, r; static const int t[] = {&&p - &&p, &&q - &&p, &&r - &&p}; goto *(&&p + t[X % 3]); p: v += J; q: v += Y; r: v *= 5;",
        "__label__ p, q; void *volatile t = X <=> Y ? &&p : &&q; goto *t; p: v = K; q: v += X;",
    ),
    "structs": (
        "struct pair p = turn((struct pair){X, (s8)Y}, (struct small){X, Y, K}, (struct one){J}, wide(Y, X), (s16)X); v = p.first + (s64)p.second;",
        "apart struct large H(struct large p, struct small s, struct one o) { p.word[s.a % 9] += s.c + (s32)o.real; return p; }"
        " @ struct large p = {{X, Y, K}}, q = H(p, (struct small){X, 0, Y}, (struct one){(s8)X}); if (X <=> Y) p = q; v = digest(&p, sizeof p) + q.word[1];",
        "apart G _Complex H(G _Complex p, G _Complex q) { return p * q + p / q; }"
        " @ G _Complex p = H(__builtin_complex((G)(s8)X, (G)J), __builtin_complex((G)2, (G)(s8)Y)); v = (s64)(__real__ p * 8) * 999 + (s64)(__imag__ p * 8);",
    ),
    "maths": (
        *(
            f"G p = (G)(s32)X / 4; v = (s64)__builtin_{first}M(p) * 5 + (s64)__builtin_{second}M(p / 2);"
            for first, second in (
                ("floor", "ceil"),
                ("trunc", "round"),
                ("rint", "nearbyint"),
                ("lround", "llrint"),
                ("roundeven", "lrint"),
            )
        ),
        *(
            f"G p = (G)((u8)X + 1) / 300; G q = __builtin_{first}M(p) + __builtin_{second}M(p); v = digest(&q, sizeof q);"
            for first, second in (
                ("sin", "cos"),
                ("exp", "log"),
                ("exp2", "log2"),
                ("tan", "log10"),
                ("asin", "cosh"),
                ("atan", "sqrt"),
            )
        ),
        "G p = (u8)X + 1, q = (G)(s8)Y / 32; p = __builtin_powM(p, q) + __builtin_atan2M(p, q) + __builtin_powiM(p, (int)(Y & 7) - 3); v = digest(&p, sizeof p);",
        "G p = (s32)X, q = (G)(Y & 3) / (G)(Y & 1); v = (s64)__builtin_fminM(p, q) * 3 + (__builtin_fmaxM(p, q) > J) + (__builtin_elementwise_maximum(p, q) > 0) * 2;",
        "int e; G w, p = __builtin_frexpM((s32)X, &e), q = __builtin_modfM((G)(s32)Y / 8, &w); v = e + (s64)__builtin_ldexpM(p, J) + (s64)(q * 8 + w);",
        "G p = (s64)X, q = (u64)Y; p = __builtin_fmaM(p, q, J) + (p * 0.1f + q); v = digest(&p, sizeof p) + (u64)(q / 2) + (s32)__builtin_copysignM(J, p) + (p <=> q);",
        "union { G f; u64 u[2]; } p = {.u = {X << (Y & 63), Y & 1}}; v = __builtin_isfpclass(p.f, K & 1023) + 2 * __builtin_isnormal(p.f)"
        " + 4 * __builtin_fpclassify(0, 1, 2, 3, 4, p.f) + 32 * !!__builtin_signbit(p.f) + 64 * __builtin_isinf_sign(p.f);",
        "long double p = (long double)(s64)X / (J + 0.1L); v = (s64)(double)(p / 2) + (s64)((float)-p / 4) + (s32)(p / 1e12L) + (s64)((R)J * p / 64);",
    ),
    "bits": (
        "v = __builtin_bitreverseN(X) + fold(__builtin_elementwise_bitreverse(wide(X, Y))) + __builtin_parityll(Y) + __builtin_ffsll(X) + __builtin_clrsb(Y);",
        "T p = __builtin_elementwise_add_sat((T)X, (T)Y), q = __builtin_elementwise_sub_sat((T)Y, (T)K); v = fold(p) * 7 + fold(q);",
        "s32 p = (s8)X + (s8)Y; s64 q = (s64)(s32)X - (s32)Y; v = (s8)(p > 127 ? 127 : p < -128 ? -128 : p) + (u64)(s32)(q > 2147483647 ? 2147483647 : q < -2147483648 ? -2147483648 : q);",
        "u128 p = wide(X, Y); v = __builtin_popcountg(p) + 256 * __builtin_clzg(p, 128) + 65536 * __builtin_ctzg(p, 128);",
    ),
    "wide": (
        "apart Q H(Q p, int n, Q q) { return p * q + (p >> n) - (q ^ n); } @ Q p = H((u64)X, Y & 127, (u32)Y); v = fold(p);",
        "Q p = wide(X, Y), q = (Q)wide(Y >> 1, K) >> (X & 63) | 1; v = fold(p / q) + 5 * fold(p % q) + fold(p / J);",
        "Q p = wide(X, Y); v = fold(p >> (Y & 127)) + 5 * fold((u128)p << (X & 127)) + fold(p >> (J * 5)) + fold((u128)p << (Y & 127) | (u128)p >> (-Y & 127));",
        "Q p = wide(X, Y), q = wide(X & 1 ? X : Y, K); v = (p <=> q) + 2 * (p <=> (S)K) + 4 * fold(p < q ? p : q) + fold(p < 0 ? -(u128)p : p);",
        "Q p = wide(X, Y); G q = p / 4; v = digest(&q, sizeof q); p = q / 2; v += fold(p);",
        "u128 p = X; for (int i = 0; i < (Y & 7); i++) p = p * wide(K, J) + Y; switch (p) { case 1: v = 7; break; case wide(1, 0): v = 8; } v += fold(p);",
        "unsigned _BitInt(64 + J) p = wide(X, Y), q = Y | 1; _BitInt(100 + J) r = (s32)X; r = r * (s64)Y + 1; v = fold(p * q + p / q) + fold(r >> (Y & 63)) + (r <=> J);",
    ),
    "atomics": (
        *(
            f"_Alignas(16) T p[4] = {{1, X, K, 2}}; T r = __atomic_fetch_{first}(&p[Y & 3], Y, O), s = __atomic_fetch_{second}(&p[X & 3], K, O);"
            " v = fold(r) + 3 * fold(s) + digest(p, sizeof p);"
            for first, second in (("add", "and"), ("sub", "or"), ("xor", "nand"), ("min", "max"))
        ),
        "_Atomic T p[4] = {1, X, K, 2}; T e = X; v = __c11_atomic_compare_exchange_strong(&p[Y & 3], &e, Y, 5, 2); v += 2 * fold(e);"
        " while (!__c11_atomic_compare_exchange_weak(&p[2], &e, e ^ J, O, 0)); e = __c11_atomic_exchange(&p[X & 3], Y, O); v += fold(e) + digest(p, sizeof p);",
        "static _Atomic T p; p = X; __atomic_thread_fence(O); __atomic_signal_fence(5); __c11_atomic_store(&p, p ^ Y, 3); T r = __c11_atomic_load(&p, 2); v = fold(r);",
        "_Atomic R p = (s8)X; p += J; p *= 2; __c11_atomic_fetch_sub(&p, (s8)Y, O); u8 *_Atomic q = m->byte; q++; v = (s64)p + *q;",
        "U p = X; v = __sync_val_compare_and_swap(&p, (U)Y, J); v += __sync_add_and_fetch(&p, K); __sync_synchronize(); v += __sync_lock_test_and_set(&p, 1); __sync_lock_release(&p); v += p;",
    ),
    "globals": (
        "static __thread U p[3] = {1, J}; p[X % 3] += Y; their_count += p[1]; v = their_count + p[Y % 3];",
        "__thread T H; @ T *volatile p = &H; *p ^= X; v = fold(H) + odd[Y % 3] + (&absent ? absent : 9);",
    ),
    "vectors": (
        "U p[32], q[32]; for (int i = 0; i < 32; i++) p[i] = X * i, q[i] = Y >> i; for (int i = 0; i < 32; i++) p[i] = p[i] <=> q[i] ? p[i] + J : q[31 - i]; v = digest(p, sizeof p);",
        "for (u32 i = 0; i < (X & 63); i++) v += (S)m->far[i] ^ (U)Y;",
        "typedef U t __attribute__((vector_size(16))); t p, q; __builtin_memcpy(&p, m->wide, 16); q = p * (U)X + (t)(p <=> (U)Y); q[Y & 1] = J;"
        " typedef u8 z __attribute__((vector_size(16))); v = ((z)q)[X & 15] + __builtin_reduce_max(q) + __builtin_shufflevector(p, q, 1, 2)[1];",
    ),
}
