<?php

// The shop's payment service, warehouse and subscriber. Usage: php -S 127.0.0.1:9001 remote.php

declare(strict_types=1);

require __DIR__ . '/database.php';

/** Checks the Standard Webhooks signature, and that it was made for this very call. */
function isFromEvenkeel(string $id, string $body): bool
{
    $time = $_SERVER['HTTP_WEBHOOK_TIMESTAMP'] ?? '0';
    $key = base64_decode(substr((string) getenv('SHOP_SECRET'), strlen('whsec_')));
    $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$time.$body", $key, true));
    $isFresh = abs(time() - (int) $time) <= 300;
    return $key !== '' && $isFresh && hash_equals($expected, $_SERVER['HTTP_WEBHOOK_SIGNATURE'] ?? '');
}

/**
 * The first call for a reference decides it for good: a PUT does it, and a DELETE keeps it from being done.
 * A real service would charge or ship in the same transaction as the insert.
 *
 * @param array<string, mixed> $asked
 * @return array<string, mixed>
 */
function step(PDO $database, string $method, string $kind, string $reference, array $asked): array
{
    $status = ['PUT' => 'succeeded', 'DELETE' => 'cancelled'][$method] ?? null;
    if ($status !== null) {
        $row = [$reference, $kind, $status, $asked['amount'] ?? null, $asked['currency'] ?? null];
        run($database, 'INSERT INTO shop_operations VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING', $row);
    }
    $known = run($database, 'SELECT status, amount, currency FROM shop_operations WHERE reference = ?', [$reference]);
    return $known->fetch(PDO::FETCH_ASSOC) ?: ['status' => 'not_found'];
}

$method = $_SERVER['REQUEST_METHOD'];
$body = (string) file_get_contents('php://input');
$json = json_decode($body, true) ?? [];
[$kind, $reference, , $refund] = explode('/', trim($_SERVER['REQUEST_URI'], '/')) + [null, null, null, null];
$id = $kind === 'events' ? ($json['id'] ?? '') : implode('_', array_filter([$method, $reference, $refund]));

if (!isFromEvenkeel($id, $body)) {
    http_response_code(401);
} elseif ($kind === 'events') {
    // A message can come twice, always with the same id.
    run(database(), 'INSERT INTO shop_events VALUES (?, ?) ON CONFLICT DO NOTHING', [$id, $json['type']]);
} else {
    header('Content-Type: application/json');
    echo json_encode(step(database(), $method, $refund ? 'refunds' : $kind, $refund ?? $reference, $json));
}
