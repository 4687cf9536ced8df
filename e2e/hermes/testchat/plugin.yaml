name: testchat
description: A chat platform for tests, which reads and writes JSON lines in the home.
