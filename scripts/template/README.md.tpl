# {{title}}

{{url}}

## Limits

## Idea

## Why it is right

## Complexity
