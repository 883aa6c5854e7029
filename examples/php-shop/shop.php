<?php

// The storefront. Usage: php shop.php CART

declare(strict_types=1);

require __DIR__ . '/database.php';

/**
 * Calls Evenkeel. While the outcome is not known, it asks again under the same key.
 *
 * @param array<string, mixed>|null $body
 * @return array<string, mixed>
 */
function evenkeel(string $path, ?string $key = null, ?array $body = null): array
{
    $curl = curl_init((getenv('EVENKEEL_URL') ?: 'http://127.0.0.1:7420') . $path);
    $headers = ['Authorization: Bearer ' . getenv('SHOP_TOKEN')];
    if ($key !== null) {
        array_push($headers, "Idempotency-Key: $key", 'Content-Type: application/json');
        curl_setopt($curl, CURLOPT_POSTFIELDS, json_encode($body));
    }
    curl_setopt_array($curl, [CURLOPT_HTTPHEADER => $headers, CURLOPT_RETURNTRANSFER => true, CURLOPT_TIMEOUT => 40]);
    for ($attempt = 0; $attempt < 10; $attempt++) {
        $reply = json_decode((string) curl_exec($curl), true);
        $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
        if (is_array($reply) && $status < 300) {
            return $reply;
        }
        if (is_array($reply) && $status < 500 && $reply['code'] !== 'processing') {
            throw new RuntimeException("Refused: {$reply['detail']}");
        }
        sleep(1);
    }
    throw new RuntimeException('The outcome is not known. Ask again later, under the same key.');
}

/** The customer's row and the message about it commit together, or not at all. */
function signUp(PDO $database, string $customer): void
{
    $database->beginTransaction();
    if (run($database, 'INSERT INTO shop_customers VALUES (?) ON CONFLICT DO NOTHING', [$customer])->rowCount() === 1) {
        $message = ['customer.joined', json_encode(['id' => $customer], JSON_THROW_ON_ERROR)];
        run($database, 'INSERT INTO ek_outbox (topic, payload) VALUES (?, ?)', $message);
    }
    $database->commit();
}

$cart = $argv[1] ?? 'cart-1';
signUp(database(), 'c1');
evenkeel('/v1/accounts/stock:TEA/credits', 'first-delivery', ['amount' => 100, 'unit' => 'item']);

// The cart is the key, so a second click on "Buy" is the same order.
evenkeel('/v1/orders', $cart, [
    'order_no' => $cart,
    'customer' => 'c1',
    'currency' => 'CNY',
    'lines' => [['sku' => 'TEA', 'quantity' => 2, 'unit_price' => 1900]],
]);
$looks = 0;
do {
    usleep(100_000);
    $order = evenkeel('/v1/orders/' . rawurlencode($cart));
} while (!in_array($order['state'], ['done', 'undone', 'blocked'], true) && ++$looks < 200);
echo "Order $cart is {$order['state']}: paid {$order['paid']} {$order['currency']}\n";
