C     Characters, and input and output.
      PROGRAM TEXT
      CHARACTER WORD*7, LINE*30, PARTS(3)*4, TURNED*5, HOW*12
      LOGICAL OPEN
      INTEGER OLD(3)
      DATA PARTS /'ONE', 'TWO', 'THREE'/
      DATA OLD /8H(1X,I3,2, 8HX,3HEND), 0/
      WORD = 'VECTOR'
      LINE = WORD(1:3) // '-' // PARTS(3) // TURNED(WORD)
      PRINT '(3A,2I4)', '[', LINE, ']', LEN(LINE), INDEX(LINE, 'THR')
      PRINT '(3L2,I4)', WORD .EQ. 'VECTOR  ', LLT('AB', 'B'),
     &   PARTS(1) .GT. PARTS(2), ICHAR(WORD(2:2))
      WRITE (LINE, '(I5.3,F8.2,A)') 42, -3.14159, 'IT''S'
      READ (LINE, '(I5,F8.0)') I, X
      PRINT '(A,I4,F7.3)', LINE, I, X
      PRINT OLD, 9
      OPEN (3, STATUS='SCRATCH')
      WRITE (3, '(I3)') (I*I, I = 1, 5)
      BACKSPACE 3
      READ (3, *) J
      REWIND 3
      N = 0
   10 READ (3, *, END=20) K
      N = N + K
      GO TO 10
   20 PRINT '(2I5)', J, N
      OPEN (4, STATUS='SCRATCH', ACCESS='DIRECT', FORM='FORMATTED',
     &   RECL=10)
      DO 30 I = 3, 1, -1
   30 WRITE (4, '(A,I2)', REC=I) PARTS(I), I
      READ (4, '(A)', REC=2) WORD
      INQUIRE (4, OPENED=OPEN, ACCESS=HOW, NEXTREC=NEXT, RECL=LENGTH)
      PRINT '(A,L2,1X,A,2I3)', WORD, OPEN, HOW, NEXT, LENGTH
      OPEN (8, STATUS='SCRATCH', FORM='UNFORMATTED')
      WRITE (8) 11, 2.5, PARTS
      REWIND 8
      READ (8) I, X, WORD
      PRINT '(I3,F5.1,1X,A)', I, X, WORD
      READ (LINE(14:), '(I4)', IOSTAT=I) K
      PRINT '(L2,T10,A,TL6,A)', I .GT. 0, 'LATER', 'S'
      END

      CHARACTER*(*) FUNCTION TURNED(TEXT)
      CHARACTER*(*) TEXT
      DO 10 I = 1, LEN(TURNED)
   10 TURNED(I:I) = TEXT(LEN(TURNED) + 1 - I:)
      END
