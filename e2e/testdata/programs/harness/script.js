let total = 1;
total += 2; // @mark:add
console.log(total);
