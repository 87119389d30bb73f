# Join the variables whose correlation is above 0.3, from the smaller variance to the larger.
# It is called as: awk -f example.awk episodes.csv graph.csv settings.json
BEGIN { FS = OFS = ","; graph = ARGV[2]; ARGC = 2 }
NR == 1 { d = split($0, name); next }
{ n++; for (i = 2; i <= d; i++) { sum[i] += $i; for (j = 2; j <= d; j++) products[i, j] += $i * $j } }
function cov(i, j) { return products[i, j] / n - sum[i] * sum[j] / n / n }
END {
    print "cause", "effect" > graph
    for (i = 2; i <= d; i++) for (j = 2; j <= d; j++)
        if (cov(i, i) < cov(j, j) && cov(i, j) ^ 2 > 0.09 * cov(i, i) * cov(j, j)) print name[i], name[j] > graph
}
