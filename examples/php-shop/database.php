<?php

declare(strict_types=1);

/** The shop's own tables, in the same database as Evenkeel's. */
function database(): PDO
{
    $database = new PDO('sqlite:shop.db', options: [PDO::ATTR_TIMEOUT => 5]);
    $database->exec('
        CREATE TABLE IF NOT EXISTS shop_customers (id TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS shop_events (id TEXT PRIMARY KEY, type TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS shop_operations (
            reference TEXT PRIMARY KEY, kind TEXT NOT NULL, status TEXT NOT NULL, amount INTEGER, currency TEXT)');
    return $database;
}

/** @param list<string|int|null> $arguments */
function run(PDO $database, string $sql, array $arguments): PDOStatement
{
    $statement = $database->prepare($sql);
    $statement->execute($arguments);
    return $statement;
}
