* The compiler vectorises the first two loops. The listing says
* why it cannot do the same for the running sum.
      PROGRAM DAXPY
      PARAMETER (N = 256)
      REAL X(N), Y(N)
      DO 10 I = 1, N
         X(I) = I
         Y(I) = 1
   10 CONTINUE
      T = SECOND()
      DO 20 I = 1, N
         Y(I) = Y(I) + 3.0 * X(I)
   20 CONTINUE
      PRINT 40, 2 * N / (SECOND() - T) / 1E6
      DO 30 I = 2, N
         Y(I) = Y(I-1) + Y(I)
   30 CONTINUE
      PRINT *, 'SUM', Y(N)
   40 FORMAT (' THE SECOND LOOP RAN AT', F6.1, ' MFLOP/S')
      END
