C     Control flow, procedures and storage.
      PROGRAM CONTRL
      PARAMETER (N = 5, M = N*2 - 1)
      INTEGER A(0:M), B(N,2), TWICE, COUNTS
      LOGICAL ODD
      EXTERNAL TWICE
      INTRINSIC IABS
      COMMON /SHARED/ K, ITEMS(3)
      EQUIVALENCE (A(0), B(1,1))
      DATA (A(I), I = 0, M) /4*1, 2, 3, 5, 8, 13, 21/
      ODD(I) = MOD(I,2) .EQ. 1
      PRINT 100, B(5,1), B(1,2), K, ITEMS
  100 FORMAT (8I6)
      DO 10 I = 10, 1, -3
   10 IF (ODD(I)) PRINT 100, I
      PRINT 100, I
      DO 20 I = 5, 4
   20 PRINT 100, -1
      PRINT 100, I
      DO 60 I = -1, 1
         IF (I) 30, 40, 50
   30    ASSIGN 55 TO NEXT
         GO TO NEXT, (55, 60)
   40    GO TO (60, 55), I + 2
   50    CALL CHOOSE(I, *60, *55)
         PRINT 100, -2
   55    PRINT 100, 55, I
   60 CONTINUE
      J = 1
      DO WHILE (J .LT. 100)
         J = J*3
      END DO
      CALL APPLY(TWICE, J)
      CALL APPLY(IABS, -7)
      J = COUNTS()
      J = COUNTS()
      CALL RESET(40)
      J = COUNTS()
      PRINT 100, J, 2**10, (-7)/2, MOD(-7,2), ISIGN(3,-1), 2**(-1)
      ASSIGN 110 TO LABEL
  110 FORMAT (' SUM', I4)
      PRINT LABEL, ISUM(B, N, 2)
      END

      BLOCK DATA
      COMMON /SHARED/ K, ITEMS(3)
      DATA K, ITEMS /7, 3*-4/
      END

      SUBROUTINE CHOOSE(I, *, *)
      RETURN I + 1
      END

      INTEGER FUNCTION TWICE(I)
      TWICE = 2*I
      END

      SUBROUTINE APPLY(IFUN, I)
      PRINT '(I6)', IFUN(I)
      END

      SUBROUTINE RESET(N)
      COMMON /TALLY/ KOUNT
      KOUNT = N
      RETURN
      ENTRY BUMP
      KOUNT = KOUNT + 1
      END

      INTEGER FUNCTION COUNTS()
      COMMON /TALLY/ KOUNT
      SAVE CALLS
      INTEGER CALLS
      DATA CALLS /0/
      CALLS = CALLS + 100
      CALL BUMP
      COUNTS = CALLS + KOUNT
      END

      FUNCTION ISUM(IA, M, N)
      DIMENSION IA(M,*)
      ISUM = 0
      DO 10 J = 1, N
      DO 10 I = 1, M
   10 ISUM = ISUM + IA(I,J)*J
      END
