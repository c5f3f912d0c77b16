#include "textflag.h"

// kernel.go says what each of these functions computes.

// ACCUMULATE multiplies four inputs of one token by the weights in Y8 and Y9,
// and adds the products to that token's sums. Y10 holds 16-bit ones.
#define ACCUMULATE(inputs, first, second) \
	VPBROADCASTD inputs, Y11   \
	VPMADDUBSW   Y8, Y11, Y12  \
	VPMADDUBSW   Y9, Y11, Y13  \
	VPMADDWD     Y10, Y12, Y12 \
	VPMADDWD     Y10, Y13, Y13 \
	VPADDD       Y12, first, first \
	VPADDD       Y13, second, second

// SCALE turns eight sums into outputs. Y8 and Y9 hold the token's step and low.
#define SCALE(sums, at) \
	VCVTDQ2PS sums, sums            \
	VMULPS    Y8, sums, sums        \
	VMULPS    (64+at)(R10), Y9, Y11 \
	VADDPS    Y11, sums, sums       \
	VMULPS    at(R10), sums, sums   \
	VADDPS    (128+at)(R10), sums, sums \
	VMOVUPS   sums, at(DI)

// STORE writes one token's outputs and moves on to the next token.
#define STORE(first, second) \
	VBROADCASTSS (R9), Y8  \
	VBROADCASTSS 4(R9), Y9 \
	SCALE(first, 0)        \
	SCALE(second, 32)      \
	ADDQ         $8, R9    \
	LEAQ         (DI)(R8*4), DI

TEXT ·multiplyAVX2(SB), NOSPLIT, $0-112
	MOVQ out_base+0(FP), DI
	MOVQ stride+24(FP), R8
	MOVQ x_base+32(FP), SI
	MOVQ scalings_base+56(FP), R9
	MOVQ weights_base+80(FP), BX
	MOVQ weights_len+88(FP), CX
	MOVQ terms+104(FP), R10
	SHRQ $4, CX                   // the inputs of one token
	MOVQ CX, DX
	LEAQ (DX)(DX*2), AX
	VPCMPEQW Y10, Y10, Y10
	VPSRLW   $15, Y10, Y10
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPXOR    Y3, Y3, Y3
	VPXOR    Y4, Y4, Y4
	VPXOR    Y5, Y5, Y5
	VPXOR    Y6, Y6, Y6
	VPXOR    Y7, Y7, Y7
	PCALIGN  $32

group:
	VMOVDQU (BX), Y8
	VMOVDQU 32(BX), Y9
	ACCUMULATE((SI), Y0, Y1)
	ACCUMULATE((SI)(DX*1), Y2, Y3)
	ACCUMULATE((SI)(DX*2), Y4, Y5)
	ACCUMULATE((SI)(AX*1), Y6, Y7)
	ADDQ    $64, BX
	ADDQ    $4, SI
	SUBQ    $4, CX
	JNZ     group

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	VZEROUPPER
	RET

// SPREAD applies op across the eight lanes of y, and leaves the result in each.
#define SPREAD(op, y) \
	VPERM2F128 $1, y, y, Y2 \
	op         Y2, y, y     \
	VPERMILPS  $0x4e, y, Y2 \
	op         Y2, y, y     \
	VPERMILPS  $0xb1, y, Y2 \
	op         Y2, y, y

// ROUND gives eight values as whole steps above low. Y0 holds low, and Y1 the inverse of the step.
#define ROUND(at, y) \
	VMOVUPS   at(SI), y \
	VSUBPS    Y0, y, y  \
	VMULPS    Y1, y, y  \
	VCVTPS2DQ y, y

TEXT ·quantizeAVX2(SB), NOSPLIT, $0-56
	MOVQ    out_base+0(FP), DI
	MOVQ    x_base+24(FP), SI
	MOVQ    x_len+32(FP), CX
	VMOVUPS (SI), Y0
	VMOVAPS Y0, Y1
	XORQ    AX, AX

extremes:
	VMINPS (SI)(AX*4), Y0, Y0
	VMAXPS (SI)(AX*4), Y1, Y1
	ADDQ   $8, AX
	CMPQ   AX, CX
	JLT    extremes

	SPREAD(VMINPS, Y0)
	SPREAD(VMAXPS, Y1)
	VSUBSS       X0, X1, X1
	VMOVSS       $(1e-6), X2 // minRange
	VMAXSS       X2, X1, X1
	VMOVSS       $(255.0), X2
	VDIVSS       X2, X1, X1
	VMOVSS       X1, step+48(FP)
	VMOVSS       X0, low+52(FP)
	VMOVSS       $(1.0), X2
	VDIVSS       X1, X2, X1
	VBROADCASTSS X1, Y1
	MOVQ         $0x0703060205010400, AX // undoes the order in which packing leaves groups of four
	VMOVQ        AX, X6
	VPMOVZXBD    X6, Y6

bytes:
	ROUND(0, Y2)
	ROUND(32, Y3)
	ROUND(64, Y4)
	ROUND(96, Y5)
	VPACKSSDW Y3, Y2, Y2
	VPACKSSDW Y5, Y4, Y4
	VPACKUSWB Y4, Y2, Y2
	VPERMD    Y2, Y6, Y2
	VMOVDQU   Y2, (DI)
	ADDQ      $128, SI
	ADDQ      $32, DI
	SUBQ      $32, CX
	JNZ       bytes
	VZEROUPPER
	RET

// HORNER takes one step through a polynomial in Y13, whose sum so far is in Y14.
#define HORNER(term) \
	VMULPS Y13, Y14, Y14 \
	VADDPS term, Y14, Y14

TEXT ·geluAVX2(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         terms+24(FP), AX
	VBROADCASTSS (AX), Y0
	VBROADCASTSS 4(AX), Y1
	VBROADCASTSS 8(AX), Y2
	VBROADCASTSS 12(AX), Y3
	VBROADCASTSS 16(AX), Y4
	VBROADCASTSS 20(AX), Y5
	VBROADCASTSS 24(AX), Y6
	VBROADCASTSS 28(AX), Y7
	VBROADCASTSS 32(AX), Y8
	VXORPS       Y9, Y9, Y9
	VSUBPS       Y0, Y9, Y9

eight:
	VMOVUPS (SI), Y11
	VMAXPS  Y9, Y11, Y12
	VMINPS  Y0, Y12, Y12
	VMULPS  Y12, Y12, Y13
	VMOVAPS Y1, Y14
	HORNER(Y2)
	HORNER(Y3)
	HORNER(Y4)
	HORNER(Y5)
	HORNER(Y6)
	HORNER(Y7)
	VMULPS  Y12, Y14, Y14
	VADDPS  Y8, Y14, Y14
	VMULPS  Y11, Y14, Y14
	VMOVUPS Y14, (SI)
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     eight
	VZEROUPPER
	RET

// WEIGH adds eight columns of a row, times the weight in Y4, to their sums.
#define WEIGH(at, sums) \
	VMULPS at(SI), Y4, Y5 \
	VADDPS Y5, sums, sums

TEXT ·combineAVX2(SB), NOSPLIT, $0-64
	MOVQ   out+0(FP), DI
	MOVQ   weights_base+8(FP), BX
	MOVQ   weights_len+16(FP), CX
	MOVQ   rows_base+32(FP), SI
	MOVQ   stride+56(FP), DX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

row:
	VBROADCASTSS (BX), Y4
	WEIGH(0, Y0)
	WEIGH(32, Y1)
	WEIGH(64, Y2)
	WEIGH(96, Y3)
	ADDQ         $4, BX
	LEAQ         (SI)(DX*4), SI
	DECQ         CX
	JNZ          row

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VZEROUPPER
	RET
