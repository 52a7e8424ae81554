C     A chess program with commands of its own, which only pushes pawns.
      PROGRAM PUSHER
      CHARACTER LINE*90, BOARD(8,8), PAWN
      COMMON /GAME/ BOARD
      OPEN (9, FILE='motto', STATUS='OLD')
      READ (9, '(A)') LINE
      PRINT '(A/A)', LINE, 'YOUR NAME?'
      READ '(A)', LINE
      LEVEL = 1
   10 PRINT '(A,$)', '? '
      READ '(A)', LINE
      IF (LINE .EQ. 'SETUP') THEN
         READ '(A)', LINE
         CALL SETUP(LINE)
         ISIDE = 1
         IF (INDEX(LINE, ' b') .GT. 0) ISIDE = -1
         KNOWN = 0
      ELSE IF (LINE(1:6) .EQ. 'LEVEL ') THEN
         READ (LINE(7:), *) LEVEL
      ELSE
         IF (LINE .NE. 'GO') THEN
            CALL PLAY(LINE)
            KNOWN = KNOWN + 1
         END IF
         PAWN = 'P'
         IF (ISIDE .LT. 0) PAWN = 'p'
         DO 20 J = 2, 7
         DO 20 I = 1, 8
            K = J
            IF (ISIDE .LT. 0) K = 9 - J
            IF (BOARD(I,K) .EQ. PAWN .AND. BOARD(I,K+ISIDE) .EQ. ' ')
     &         GO TO 30
   20    CONTINUE
         PRINT *, 'I RESIGN'
         GO TO 10
   30    WRITE (LINE, '(2(A,I1))') CHAR(96+I), K, CHAR(96+I), K + ISIDE
         CALL PLAY(LINE)
         PRINT '(A,I3,A,F6.2)', 'PLY', LEVEL, ' VALUE', KNOWN*0.25
         PRINT '(2A/I6,A)', 'I PLAY ', LINE(1:4), LEVEL*100, ' SEEN'
      END IF
      GO TO 10
      END

      SUBROUTINE PLAY(MOVE)
      CHARACTER MOVE*(*), BOARD(8,8)
      COMMON /GAME/ BOARD
      N(I, IZERO) = ICHAR(MOVE(I:I)) - IZERO
      BOARD(N(3,96), N(4,48)) = BOARD(N(1,96), N(2,48))
      BOARD(N(1,96), N(2,48)) = ' '
      END

      SUBROUTINE SETUP(FEN)
      CHARACTER FEN*(*), BOARD(8,8), C
      COMMON /GAME/ BOARD
      K = 0
      DO 20 N = 1, INDEX(FEN, ' ') - 1
         C = FEN(N:N)
         IF (C .EQ. '/') GO TO 20
         IRUN = INDEX('12345678', C)
         IF (IRUN .GT. 0) C = ' '
         DO 10 I = 1, MAX(IRUN, 1)
            BOARD(MOD(K,8) + 1, 8 - K/8) = C
   10    K = K + 1
   20 CONTINUE
      END
