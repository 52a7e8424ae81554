C     Double precision, to 26 digits, wherever a value can go.
      PROGRAM DOUBLE
      IMPLICIT DOUBLE PRECISION (D, P)
      PARAMETER (PI = 3.14159265358979323846264338327950288D0)
      PARAMETER (PART = PI/7 - 2D0**(-70), N = PI*1D3)
      DOUBLE PRECISION A(3), B(2,2), TWICE, HALF
      REAL R(6), SINGLE
      COMPLEX C
      CHARACTER TEXT*80
      COMMON /BLOCK/ B, I, J
      EQUIVALENCE (A, R)
      INTRINSIC DSQRT, DATAN2, DDIM
      EXTERNAL TWICE
      DATA A /0.1D0, 2*-1.234567890123456789012345678D-40/
      POLY(D) = (D + 1)*D - 1D0/3
  100 FORMAT (1P2D35.25)
      PRINT 100, A, PART
      D = A(1)
      PRINT 100, D + PI, D - PI, D*PI, D/PI, -D, POLY(D)
      PRINT 100, D**2, D**(-31), D**PI, 2**D, (-D)**3D0, (1 + D)**N
      PRINT 100, DSQRT(D), EXP(D), DLOG(D), LOG10(PI), DSIN(D), COS(D)
      PRINT 100, DTAN(D), ASIN(D), DACOS(D), ATAN(D), DATAN2(-D, -PI)
      PRINT 100, DSINH(D), COSH(D), DTANH(D), DMOD(-PI, D), DABS(-D)
      PRINT 100, DINT(PI*1D20), DNINT(-PI*1D19), DSIGN(D, -PI)
      PRINT 100, DDIM(PI, D), DIM(D, PI), DMAX1(D, PI, -PI), MIN(D, -PI)
C     Conversions.
      K = 1234567890123456789
      X = 16777215
      C = (1.5, 2.5)
      PRINT 100, DBLE(K), K*D, DPROD(X*X, X), DBLE(C), X + D
      PRINT '(3I21)', IDINT(K + D), IDNINT(-K - 7*D), INT(-PI), N
      X = D
      PRINT '(7L2)', X .EQ. 0.1, SNGL(D) .EQ. X, D .NE. X,
     &   D + 1D-27 .GT. D, -D - 1D-27 .LT. -D, -D .LE. D, D .GE. A(1)
C     Storage.
      R(3) = R(1)
      R(4) = R(2)
      CALL FILL(B, 2, D)
      PRINT 100, A(2), B
      CALL COUNT
      PRINT '(2I3)', I, J
C     Procedures.
      PRINT 100, TWICE(D), HALF(PI), DBLE(SINGLE(PI)), TWICE(D/3)
      CALL APPLY(DSQRT, TWICE, DATAN2, DDIM, PI)
C     Control.
      DO 10 D = 1, 1 + 7D-20, 2D-20
         IF (D - 1 - 3D-20) 10, 20, 30
   20    STOP 'EQUAL'
   30    PRINT 100, D
   10 CONTINUE
      PRINT 100, D, (P, P = PI, 2D0, -0.5D0)
C     Input and output.
      TEXT = '1.000000000000000000000001 -7.25D-3 2*.7'
      READ (TEXT, *) D, A
      PRINT 100, D, A
      WRITE (TEXT, '(F30.26,G40.26)') PI, PI/1D5
      READ (TEXT, '(F30.0,E40.0)') A(1), A(2)
      OPEN (1, STATUS='SCRATCH', FORM='UNFORMATTED')
      WRITE (1) A, PART, 7
      REWIND 1
      READ (1) B, I
      PRINT '(A/1P,4(D35.25/),I2)', TEXT(:70), B, I
      END

      SUBROUTINE FILL(B, N, D)
      DOUBLE PRECISION B(N,*), D
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 B(I,J) = D/(I + 2*J)
      D = D + 1D-22
      END

      SUBROUTINE COUNT
      COMMON /BLOCK/ K(10)
      K(9) = 9
      K(10) = 10
      END

      DOUBLE PRECISION FUNCTION TWICE(D)
      DOUBLE PRECISION D, HALF, TOTAL
      SAVE TOTAL
      DATA TOTAL /0D0/
      TOTAL = TOTAL + D
      TWICE = 2*TOTAL
      RETURN
      ENTRY HALF(D)
      HALF = D/2
      RETURN
      ENTRY SINGLE(D)
      SINGLE = AINT(D)
      END

      SUBROUTINE APPLY(F, G, H, P, D)
      DOUBLE PRECISION F, G, H, P, D
      PRINT '(1P2D35.25)', F(D), G(D), H(D, 1D0), P(D, 3D0)
      END
