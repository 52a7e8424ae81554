ironmate-profile 1
