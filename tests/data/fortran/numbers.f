C     Arithmetic and the mathematical library, to ten digits.
      PROGRAM NUMBER
      COMPLEX C, Z
      DOUBLE PRECISION D
      REAL X(70), Y(70)
  100 FORMAT (1P4E18.9)
      DO 10 I = 1, 70
   10 X(I) = I*0.37 - 0.1
      DO 20 I = 1, 70
   20 Y(I) = SQRT(X(I)) + EXP(-X(I))*ALOG(X(I))
      PRINT 100, (Y(I), I = 1, 70, 23)
      DO 30 I = 2, 70, 17
         T = X(I)
         PRINT 100, SIN(T), COS(T), TAN(T), ATAN2(-T, 3.0)
         PRINT 100, ASIN(1/(1 + T)), TANH(T/9), ALOG10(T), T**1.7
   30 CONTINUE
      C = CMPLX(X(3), -X(5))
      Z = C*CONJG(C + (1.0, 2.0))/(0.5, 0.25)
      PRINT 100, Z, CSQRT(C)
      PRINT 100, CEXP(C), CABS(C), AIMAG(C**3)
      D = DBLE(X(9))/3D0
      PRINT 100, D, DMOD(D, 0.3D0), SIGN(X(1), -1.0), DIM(X(9), X(2))
      PRINT '(6I8)', NINT(-2.5), INT(-2.9), NINT(X(70)), MAX(3, 9, -1)
      K = ISHFT(1, 40) + 5
      PRINT '(3I20)', K*1000/7, IEOR(K, 12), IAND(NOT(K), 255)
      PRINT '(3I20)', ISHFT(-1, -60), IBITS(K, 38, 4), MOD(K, 1000003)
      END
