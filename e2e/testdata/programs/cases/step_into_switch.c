static int twice(int n) {
    return 2 * n; // @mark:twice
}

static int helper(int n) { return twice(n) + 1; }

int main(int count, char **words) {
    int sum = helper(count); // @mark:indirect
    switch (sum) { // @mark:switch
    case 0: return 9;
    case 1: return 8;
    case 2: return 7;
    case 3:
        sum = 0; // @mark:three
        break;
    case 4: return 5;
    case 5: return words != 0;
    }
    return sum;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@indirect"]}
//> step_into {"target": "twice"}
//+ @twice
//> continue_execution {"until": "@switch"}
//> step_into
//+ @three
