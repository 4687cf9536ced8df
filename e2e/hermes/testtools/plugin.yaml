name: testtools
