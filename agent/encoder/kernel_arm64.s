#include "textflag.h"

// SDOT adds to each lane of V<sums> the dot product of that lane's four bytes in
// V<weights> with the four bytes of V<inputs> at a lane. Go's assembler lacks it.
#define SDOT(sums, weights, inputs, lane) \
	WORD $(0x4f80e000 | ((lane)&1)<<21 | (inputs)<<16 | ((lane)>>1)<<11 | (weights)<<5 | (sums))

// TOKEN multiplies four inputs of one token by the weights in V16 to V19.
#define TOKEN(token, lane) \
	SDOT(4*token, 16, 20+token, lane);   \
	SDOT(4*token+1, 17, 20+token, lane); \
	SDOT(4*token+2, 18, 20+token, lane); \
	SDOT(4*token+3, 19, 20+token, lane)

// GROUP loads the weights of four inputs, and applies them to all four tokens.
#define GROUP(lane) \
	VLD1.P 64(R2), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	TOKEN(0, lane); \
	TOKEN(1, lane); \
	TOKEN(2, lane); \
	TOKEN(3, lane)

// LOAD takes a token's next 16 inputs, less 128 each.
#define LOAD(from, to) \
	VLD1.P 16(from), [to.B16]; \
	VEOR   V24.B16, to.B16, to.B16

// The sums stay in V0 to V15, four registers for each token.
TEXT ·dotNEON(SB), NOSPLIT, $0-56
	MOVD  sums+0(FP), R0
	MOVD  x_base+8(FP), R4
	MOVD  weights_base+32(FP), R2
	MOVD  weights_len+40(FP), R3
	LSR   $4, R3                  // the inputs of one token
	ADD   R3, R4, R5
	ADD   R3, R5, R6
	ADD   R3, R6, R7
	VMOVI $128, V24.B16
	MOVD  R0, R1                  // the sums are zero to begin with

	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R1), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1.P 64(R1), [V12.S4, V13.S4, V14.S4, V15.S4]

sixteen:
	LOAD(R4, V20)
	LOAD(R5, V21)
	LOAD(R6, V22)
	LOAD(R7, V23)
	GROUP(0)
	GROUP(1)
	GROUP(2)
	GROUP(3)
	SUBS $16, R3
	BNE  sixteen

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	RET
