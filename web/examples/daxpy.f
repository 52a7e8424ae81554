* The compiler vectorises DAXPY, and says in the listing why it
* cannot do the same for the running sum.
      PROGRAM LOOPS
      PARAMETER (N = 256)
      REAL X(N), Y(N)
      DO 10 I = 1, N
         X(I) = I
         Y(I) = 1
   10 CONTINUE
      T = SECOND()
      CALL DAXPY(N, 3.0, X, Y)
      PRINT 30, 2 * N / (SECOND() - T) / 1E6
      DO 20 I = 2, N
         Y(I) = Y(I-1) + Y(I)
   20 CONTINUE
      PRINT *, 'SUM', Y(N)
   30 FORMAT (' DAXPY RAN AT', F6.1, ' MFLOP/S')
      END

      SUBROUTINE DAXPY(N, A, X, Y)
      REAL X(N), Y(N)
      DO 10 I = 1, N
         Y(I) = Y(I) + A * X(I)
   10 CONTINUE
      END
